/* Counts the Collatz steps of every number up to a limit, on the stack machine. */
#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

enum { number, steps };
enum { test = 0, even = 30, done = 37 };

/* clang-format off */
static const int collatz[] = {
    /* test */ load, number, push, 1, subtract, jump_if_zero, done,
    load, steps, push, 1, add, store, steps,
    load, number, is_odd, jump_if_zero, even,
    load, number, push, 3, multiply, push, 1, add, jump, even + 3, stop,
    /* even */ load, number, halve, store, number, jump, test,
    /* done */ load, steps, stop,
};
/* clang-format on */

int main(int argc, char** argv) {
  const long limit = argc > 1 ? atol(argv[1]) : 100;
  long total = 0;
  for (long start = 1; start <= limit; ++start) total += interpret(collatz, (long[]){start, 0});
  printf("%ld\n", total);
  return 0;
}
