// Prices.
package shop;

public class Cart {
    static final double RATE = 0.20, NONE = 0;

    @Deprecated
    public String total(int[] prices) {
        return "net\t" + (prices.length * 17) + new int[] {1, 2,}.length;
    }
}
