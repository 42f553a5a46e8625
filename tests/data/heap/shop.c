/* The recordings beside this file are of `cc -g shop.c`, by Valgrind 3.19.0 and heaptrack 1.4.0. */
#include <stdlib.h>

#ifndef LEAK
#define LEAK 1000
#endif
#ifndef STOCK
#define STOCK 200000
#endif

void *kept;

void scratch(void)
{
    for (int i = 0; i < 5; i++)
        free(malloc(50000));
}

void remember(void)
{
    kept = malloc(LEAK);
}

void *load_stock(void)
{
    return malloc(STOCK);
}

void *make_table(size_t rows)
{
    return calloc(rows, 40);
}

int main(void)
{
    scratch();
    remember();
    void *stock = load_stock(), *table = make_table(1000);
    free(table);
    free(stock);
    free(make_table(3000)); /* its own high point, which is not the program's */
}
