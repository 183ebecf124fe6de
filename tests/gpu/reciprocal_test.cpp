// The GPU's f32 `reciprocal` is correctly rounded wherever the kernels use it: for 2^−126 ≤ |x| < 2^126.
#include <bit>
#include <cstdint>
#include <vector>

#include "kernels/cuda/devices.hpp"
#include "kernels/cuda/self_test.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

// Over every mantissa, on every GPU.
::testing::AssertionResult is_exact(bool is_negative, std::uint32_t biased_exponent) {
    static std::vector<float> numbers(1U << 23);
    const std::uint32_t first = (is_negative ? 1U << 31 : 0) | biased_exponent << 23;
    for (std::uint32_t i = 0; i < numbers.size(); ++i) numbers[i] = std::bit_cast<float>(first | i);
    for (const Gpu& gpu : find_gpus()) {
        start_gpu(gpu);
        const std::vector<float> reciprocals = probe_device(Probe::reciprocal, numbers);
        for (std::size_t i = 0; i < numbers.size(); ++i) {
            if (reciprocals[i] == 1 / numbers[i]) continue;
            return ::testing::AssertionFailure() << fmt::format("GPU {} gives 1 / {:a} = {:a}, not {:a}", gpu.index,
                                                                numbers[i], reciprocals[i], 1 / numbers[i]);
        }
    }
    return ::testing::AssertionSuccess();
}

TEST(Reciprocal, EveryMantissa) {
    EXPECT_TRUE(is_exact(false, 1));
    EXPECT_TRUE(is_exact(true, 252));
}

// Seconds on a GPU, and minutes under ptxrun.
TEST(Reciprocal, EveryFloat) {
    for (std::uint32_t exponent = 1; exponent <= 252; ++exponent) {
        ASSERT_TRUE(is_exact(false, exponent));
        ASSERT_TRUE(is_exact(true, exponent));
    }
}

}  // namespace
}  // namespace pendula::testing
