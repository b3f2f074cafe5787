/* Runs a script in Duktape and prints its result. */
#include <stdio.h>

#include "duktape.h"

const char* benchmark_script(void);

static duk_ret_t print(duk_context* context) {
  puts(duk_safe_to_string(context, 0));
  return 0;
}

int main(int argc, char** argv) {
  duk_context* context = duk_create_heap_default();
  duk_push_c_function(context, print, 1);
  duk_put_global_string(context, "print");
  duk_push_string(context, argc > 1 ? argv[1] : "1");
  duk_put_global_string(context, "scale");
  const int failed = duk_peval_string(context, benchmark_script());
  if (failed) fprintf(stderr, "%s\n", duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
