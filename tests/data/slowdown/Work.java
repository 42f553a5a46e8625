/** The argument multiplies the work of render. */
public class Work {
    static long parse(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum = (sum * 31 + i) % 1000003;
        return sum;
    }

    static long render(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum = (sum * 37 + i) % 1000033;
        return sum;
    }

    static long save(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) sum = (sum * 41 + i) % 1000037;
        return sum;
    }

    public static void main(String[] arguments) {
        int factor = Integer.parseInt(arguments[0]);
        long total = 0;
        for (int i = 0; i < 600; i++) total += parse(100000) + render(100000 * factor) + save(100000);
        System.out.println(total);
    }
}
