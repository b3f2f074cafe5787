#pragma once

enum Opcode { push, load, store, add, subtract, multiply, halve, is_odd, jump, jump_if_zero, stop };

/* Runs a stack machine's code, in which an operand follows its opcode, and returns the top of the stack. */
long interpret(const int* code, long* variables);
