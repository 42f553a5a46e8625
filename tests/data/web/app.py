"""A small program to profile."""
import threading


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def checksum(rounds: int) -> int:
    total = 0
    for i in range(rounds):
        total = (total * 31 + i) % 65521
    return total


worker = threading.Thread(target=checksum, args=(2000000,), name="worker")
worker.start()
fibonacci(30)
worker.join()
