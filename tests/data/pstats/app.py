"""Has plain and mutual recursion, a generator, a lambda and two methods of one name."""
import collections
import sys

Point = collections.namedtuple("Point", "x y")


class Reader:
    def run(self):
        return sum(squares(200))


class Writer:
    def run(self):
        return sorted((Point(n % 7, n) for n in range(100)), key=lambda point: point.x)


def squares(count):
    for n in range(count):
        yield n * n


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def even(n):
    return n == 0 or odd(n - 1)


def odd(n):
    return n != 0 and even(n - 1)


def größe(turns):
    total = 0
    for turn in range(turns):
        total += turn
    return total


for _ in range(3):
    fib(10), even(20), Reader().run(), Writer().run(), größe(int(sys.argv[1]))
