/* An interpreter that dispatches by computed goto. */
#include "machine.h"

long interpret(const int* code, long* variables) {
  static void* const handlers[] = {&&on_push,  &&on_load,   &&on_store, &&on_add,          &&on_subtract, &&on_multiply,
                                   &&on_halve, &&on_is_odd, &&on_jump,  &&on_jump_if_zero, &&on_stop};
  long stack[16] = {0};
  long* top = stack;
  const int* next = code;
  goto* handlers[*next++];
on_push:
  *++top = *next++;
  goto* handlers[*next++];
on_load:
  *++top = variables[*next++];
  goto* handlers[*next++];
on_store:
  variables[*next++] = *top--;
  goto* handlers[*next++];
on_add:
  --top;
  top[0] += top[1];
  goto* handlers[*next++];
on_subtract:
  --top;
  top[0] -= top[1];
  goto* handlers[*next++];
on_multiply:
  --top;
  top[0] *= top[1];
  goto* handlers[*next++];
on_halve:
  *top /= 2;
  goto* handlers[*next++];
on_is_odd:
  *top &= 1;
  goto* handlers[*next++];
on_jump:
  next = code + *next;
  goto* handlers[*next++];
on_jump_if_zero:
  next = *top-- == 0 ? code + *next : next + 1;
  goto* handlers[*next++];
on_stop:
  return *top;
}
