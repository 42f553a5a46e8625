#include "lines.h"

__attribute__((noinline)) static int work(int rounds)
{
    volatile int sum = 0;
    while (rounds--)
        mix(&sum, rounds);
    return sum;
}

int other(int count)
{
    return work(count * 50) + 1;
}
