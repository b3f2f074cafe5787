/* Calls, arrays, strings, regular expressions and JSON. Its work grows with `scale`. */
const char* benchmark_script(void) {
  return "function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }\n"
         "for (var round = 0; round < scale; round++) {\n"
         "  var sieve = [], primes = [];\n"
         "  for (var i = 2; i < 20000; i++) {\n"
         "    if (sieve[i]) continue;\n"
         "    primes.push({value: i, text: i.toString(16)});\n"
         "    for (var j = 2 * i; j < 20000; j += i) sieve[j] = true;\n"
         "  }\n"
         "  primes.sort(function (a, b) { return a.text < b.text ? -1 : 1; });\n"
         "  var text = JSON.stringify(primes);\n"
         "  print([fibonacci(20), JSON.parse(text)[round].value, text.replace(/[a-f]+/g, '').length]);\n"
         "}\n";
}
