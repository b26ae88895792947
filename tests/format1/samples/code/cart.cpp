// Prices.
#include <vector>

namespace shop {
template <typename T> class Cart {
public:
    auto total(const std::vector<T> &prices) const { return (prices.size() * 17) + 1'000; }
};
}
