import java.util.function.LongSupplier;

/** Overloads, recursion, a stack too deep to record, a lambda, allocation and two threads. */
public class Shop {
    static volatile Object kept;
    static volatile long sum;

    static long price(long rounds) {
        long value = sum;
        for (long i = 0; i < rounds; i++) value = value * 31 + (value >>> 7) + i;
        return value;
    }

    static long price(int rounds, String[] names) {
        long value = sum;
        for (long i = 0; i < rounds; i++) value = value * 17 + (value >>> 5) + names.length;
        return value;
    }

    static long descend(int depth) {
        return depth == 0 ? price(100_000L) : descend(depth - 1) + 1;
    }

    static void pack() {
        for (int i = 0; i < 20; i++) kept = new byte[i == 0 ? 200_000 : 2_000];
    }

    static void repeat(long millis, LongSupplier work) {
        for (long end = System.currentTimeMillis() + millis; System.currentTimeMillis() < end; )
            sum += work.getAsLong();
    }

    public static void main(String[] arguments) throws Exception {
        long millis = Long.parseLong(arguments[0]);
        Thread clerk = new Thread(() -> repeat(millis, () -> price(100_000, arguments)), "cl\u00e9rk");
        clerk.start();
        repeat(millis, () -> descend(3) + descend(100));
        clerk.join();
        for (int i = 0; i < 100; i++) pack();
    }
}
