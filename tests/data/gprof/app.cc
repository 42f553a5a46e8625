// Has plain and mutual recursion, overloads, a template and a function that is never sampled.
static volatile unsigned long sink;

#define SPIN(turns) for (long turn = 0; turn < (turns); turn++) sink = sink + turn

void leaf(int n) { SPIN(n * 100000L); }
void leaf(double, const char *) { SPIN(9000000); }
int idle() { return 1; }
int fib(int n) { SPIN(1500); return n < 2 ? n : fib(n - 1) + fib(n - 2); }
bool odd(int n);
bool even(int n) { SPIN(900000); leaf(3); return n == 0 || odd(n - 1); }
bool odd(int n) { SPIN(1500000); if (n == 7) odd(1); return n != 0 && even(n - 1); }

template <typename T> struct Table {
    T operator[](int n) { leaf(n); return T(); }
};

int main()
{
    for (int round = 0; round < 3; round++) {
        fib(18);
        even(20);
        leaf(1.0, "");
        Table<long>()[50];
        idle();
    }
}
