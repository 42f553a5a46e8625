/* A program to instrument. Its argument decides which of its paths are hot. */
#include <stdio.h>
#include <stdlib.h>

#define APART __attribute__((noinline))

APART static unsigned long halve(unsigned long n)
{
    return n / 2;
}

APART static unsigned long triple(unsigned long n)
{
    return 3 * n + 1;
}

APART static unsigned long steps(unsigned long n)
{
    unsigned long count = 0;
    for (; n > 1; count++)
        n = n % 2 ? triple(n) : halve(n);
    return count;
}

APART static unsigned long divisors(unsigned long n)
{
    unsigned long count = 0;
    for (unsigned long d = 1; d <= n; d++)
        if (n % d == 0)
            count += halve(d) + 1;
    return count;
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: collatz LIMIT\n", stderr);
        return 2;
    }
    unsigned long limit = strtoul(arguments[1], NULL, 10), total = 0;
    for (unsigned long n = 1; n < limit; n++)
        total += limit % 2 ? divisors(n) : steps(n);
    printf("%lu\n", total);
    return 0;
}
