// Prices.
namespace Shop;

public class Cart
{
    public decimal Rate { get; } = 0.20m;

    [System.Obsolete]
    public string total(int[] prices) => $"net {(prices.Length * 17)}";
}
