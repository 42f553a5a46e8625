/* With lines_other.c: inlined code, a cold part, and two local functions of one name. */
#include "lines.h"

#include <stdio.h>

static inline int near(int x)
{
    return x % 7 ? x * 3 : x / 11;
}

/* FAR */

__attribute__((cold, noinline)) void complain(int x)
{
    fprintf(stderr, "%d\n", x);
}

__attribute__((noinline)) static int work(int rounds)
{
    volatile int sum = 0;
    for (int i = 0; i < rounds; i++) {
        if (sum % 2)
            sum += near(i);
        mix(&sum, i);
        if (i == 77) {
            complain(i);
            complain(sum);
        }
    }
    return sum;
}

int main(int count, char **arguments)
{
    (void)arguments;
    printf("%d\n", work(1000 * count) + other(count));
    return 0;
}
