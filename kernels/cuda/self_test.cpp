#include "kernels/cuda/self_test.hpp"

#include <bit>
#include <string>
#include <utility>

#include "kernels/cpu/target.hpp"
#include "kernels/cuda/kernels.hpp"
#include "kernels/dispatch.hpp"
#include "kernels/interface/starts.hpp"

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
Starts test_starts() {
    constexpr Layout layout = DoublePendulum<double>::layout();
    std::vector<Setup> setups(32);
    for (std::size_t i = 0; i < setups.size(); ++i) {
        const double tangent = 0.11 * static_cast<double>(i) - 1.3;  // of half the angle
        Setup& setup = setups[i];
        setup[layout.theta(0)] = setup[slot::sine_of(layout.theta(1))] = (1 - square(tangent)) / (1 + square(tangent));
        setup[layout.theta(1)] = setup[slot::sine_of(layout.theta(0))] = 2 * tangent / (1 + square(tangent));
        setup[layout.omega(0)] = tangent;
        setup[layout.omega(1)] = 7 * tangent;
        setup[slot::m1] = 1.1;
        setup[slot::m2] = 0.7;
        setup[slot::l1] = 0.9;
        setup[slot::l2] = 1.3;
        setup[slot::g] = 9.81;
    }
    return Starts(setups);
}

template <template <class> class Measure>
void test_measure(Engine& engine, Precision precision) {
    const Job job{.model = Kernels::index_of<Tag<DoublePendulum>>(),
                  .measure = Measures::index_of<Tag<Measure>>(),
                  .precision = precision,
                  .schedule = {.t_max = 0.396, .dt = 0.01, .steps = 40, .last_step = 0.6, .pause_every = 16}};
    const Starts starts = test_starts();
    const Source source = starts.source();
    std::vector<double> on_gpu(source.size()), on_cpu(source.size());
    engine.run(job, source, on_gpu, {});
    Feed feed(source.size(), 1);
    cpu_targets().front().work(job, source, feed, on_cpu.data());
    expect_same_bits(
        on_gpu, on_cpu,
        (precision == Precision::f32 ? "f32 " : "f64 ") + std::string(AnyMeasure<Tag<Measure>>::info.name) + " values");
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
