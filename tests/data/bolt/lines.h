int other(int count);

static inline void mix(volatile int *sum, int x)
{
    if (x % 3)
        *sum += x;
}
