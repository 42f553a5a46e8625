#include <pthread.h>
#include <stdio.h>
static volatile unsigned long sink;
__attribute__((noinline)) void hash(long n)
{
    while (n--)
        sink += n;
}
__attribute__((noinline)) void parse(void)
{
    hash(30000000);
}
__attribute__((noinline)) void render(void)
{
    hash(10000000);
}
static void *worker(void *unused)
{
    pthread_setname_np(pthread_self(), "worker");
    render();
    return unused;
}
int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, worker, NULL);
    parse();
    return pthread_join(thread, NULL);
}
