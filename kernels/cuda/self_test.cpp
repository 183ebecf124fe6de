#include "kernels/cuda/self_test.hpp"

#include <bit>
#include <string>
#include <utility>

#include "kernels/cpu/target.hpp"
#include "kernels/cuda/kernels.hpp"
#include "kernels/registry.hpp"

namespace pendula {
namespace {

template <class Real>
void expect_same_bits(const std::vector<Real>& on_gpu, const std::vector<Real>& on_cpu, const std::string& what) {
    using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
    int different = 0;
    for (std::size_t i = 0; i < on_cpu.size(); ++i)
        different += static_cast<int>(std::bit_cast<Bits>(on_gpu[i]) != std::bit_cast<Bits>(on_cpu[i]));
    if (different == 0) return;
    throw CudaError("it failed the self-test: " + std::to_string(different) + " of " + std::to_string(on_cpu.size()) +
                    " " + what + " differ from the CPU's bits");
}

// The f32 `reciprocal` refines rcp.approx once. That rounds correctly from any estimate that PTX allows, except under
// a mantissa of all ones, where the estimate must not be too low. So that one is tried at every exponent.
void test_arithmetic() {
    constexpr std::uint32_t all_ones = (1U << 23) - 1;
    std::vector<float> numbers;
    for (std::uint32_t exponent = 1; exponent <= 252; ++exponent) {
        for (const std::uint32_t mantissa : {all_ones, exponent * 0x9e3779U & all_ones}) {
            const auto number = std::bit_cast<float>(exponent << 23 | mantissa);
            numbers.insert(numbers.end(), {number, -number});
        }
    }
    for (const auto& [probe, results] :
         {std::pair{Probe::reciprocal, "f32 reciprocals"}, std::pair{Probe::multiply_then_add, "unfused multiply-adds"},
          std::pair{Probe::quotient, "quotients"}, std::pair{Probe::root, "roots"}}) {
        std::vector<float> expected = numbers;
        for (float& number : expected) number = probed(probe, number);
        expect_same_bits(probe_device(probe, numbers), expected, results);
    }
}

// One warp of double pendulums, with no round numbers that could hide a change of rounding. Within 0.4 s some flip,
// some do not, and some never can.
std::vector<Sample> test_samples() {
    std::vector<Sample> samples(32);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double tangent = 0.11 * static_cast<double>(i) - 1.3;  // of half the angle
        const double cos = (1 - square(tangent)) / (1 + square(tangent)), sin = 2 * tangent / (1 + square(tangent));
        samples[i].setup = {.cos1 = cos,
                            .sin1 = sin,
                            .cos2 = sin,
                            .sin2 = cos,
                            .omega1 = tangent,
                            .omega2 = 7 * tangent,
                            .m1 = 1.1,
                            .m2 = 0.7,
                            .l1 = 0.9,
                            .l2 = 1.3,
                            .g = 9.81};
    }
    return samples;
}

template <template <class> class Measure>
void test_measure(Engine& engine, Precision precision) {
    const Job job{.model = Models::index_of<DoublePendulum>(),
                  .measure = Measures::index_of<Measure>(),
                  .precision = precision,
                  .schedule = {.t_max = 0.396, .dt = 0.01, .steps = 40, .last_step = 0.6, .pause_every = 16}};
    const std::vector<Sample> samples = test_samples();
    const Source source{.list = samples};
    std::vector<double> on_gpu(samples.size()), on_cpu(samples.size());
    engine.run(job, source, on_gpu, {});
    Feed feed(samples.size(), 1);
    cpu_targets().front().work(job, source, feed, on_cpu.data());
    expect_same_bits(
        on_gpu, on_cpu,
        (precision == Precision::f32 ? "f32 " : "f64 ") + std::string(info_of<Tag<Measure>>.name) + " values");
}

}  // namespace

void run_self_test(Engine& engine) {
    test_arithmetic();
    for (const Precision precision : {Precision::f32, Precision::f64}) {
        test_measure<Flip>(engine, precision);
        test_measure<Lyapunov>(engine, precision);
    }
}

std::vector<float> probe_device(Probe probe, std::span<const float> numbers) {
    const Stream stream(false);
    DeviceBuffer buffer;
    float* on_device = buffer.upload(numbers.data(), numbers.size(), stream);
    launch_probe(probe, on_device, numbers.size(), stream);
    std::vector<float> results(numbers.size());
    stream.download<float>(on_device, results);
    return results;
}

}  // namespace pendula
