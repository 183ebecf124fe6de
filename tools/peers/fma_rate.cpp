// Prints how many vector multiply-adds one core completes in a second, at the widest width that it has.
#include <algorithm>

#include <chrono>
#include <iostream>

#ifdef __AVX512F__
constexpr int vector_bytes = 64;
#elifdef __AVX__
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif

using Real = REAL;

int main(int argc, char** /*argv*/) {
    using Vector [[gnu::vector_size(vector_bytes)]] = Real;
    constexpr int chains = 12;  // more than two units' latency
    constexpr int passes = 20000000;
    double best = 0;
    Vector total{};
    for (int run = 0; run < 5; ++run) {
        const Vector factor = Vector{} + static_cast<Real>(0.5) / static_cast<Real>(argc);
        Vector sums[chains];  // NOLINT(modernize-avoid-c-arrays): std::array would drop the attribute
        for (int i = 0; i < chains; ++i) sums[i] = factor * static_cast<Real>(i + run);
        const auto start = std::chrono::steady_clock::now();
        for (int pass = 0; pass < passes; ++pass) {
#pragma GCC unroll 12
            for (Vector& sum : sums) sum = sum * factor + factor;
        }
        for (const Vector& sum : sums) total += sum;
        asm volatile("" : : "m"(total) : "memory");
        best = std::max(best, 1.0 * chains * passes /
                                  std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    std::cout << best << '\n';
}
