#include <stdlib.h>
#include <string.h>
struct Shape { virtual int area(int) = 0; };
struct Square : Shape { int area(int n) override { return n * n; } };
struct Line : Shape { int area(int n) override { return n; } };
static int twice(int n) { return 2 * n; }
static int thrice(int n) { return 3 * n; }
int (*volatile steps[])(int) = {twice, thrice, abs};
int unused(int n) { return n > 1 ? n : 0; }
static inline int mix(int a, int b) { return a > 3 && (b & 1) ? a ^ b : a + b; }
__attribute__((noinline)) int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
char from[64], to[64];
int main(int argc, char **argv) {
  Square square;
  Line line;
  Shape *volatile shapes[] = {&square, &line};
  unsigned sum = 0;
  for (int i = 0, n = atoi(argv[1]); i < n; i++) {
    sum += steps[i % 3](i % 100) + shapes[i % 5 == 0]->area(i % 9);
    memcpy(to, from, i % 4 * 4);
    sum += mix(i % 7, i) + fib(i % 6);
  }
#ifdef EDITED
  if (argc > 2)
    sum += fib(argc);
#endif
  return sum == 1;
}
