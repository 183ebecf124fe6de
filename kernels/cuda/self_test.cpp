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

// `is_same` compares the GPU's result at an index with the CPU's.
void expect_same_bits(std::size_t count, const auto& is_same, const std::string& what) {
    std::size_t different = 0;
    for (std::size_t i = 0; i < count; ++i) different += is_same(i) ? 0 : 1;
    if (different == 0) return;
    throw CudaError("it failed the self-test: " + std::to_string(different) + " of " + std::to_string(count) + " " +
                    what + " differ from the CPU's bits");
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
        const std::vector<float> on_gpu = probe_device(probe, numbers);
        const auto is_same = [&](std::size_t i) {
            return std::bit_cast<std::uint32_t>(on_gpu[i]) == std::bit_cast<std::uint32_t>(probed(probe, numbers[i]));
        };
        expect_same_bits(numbers.size(), is_same, results);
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
                  .schedule = {.t_max = 0.396, .dt = 0.01, .steps = 40, .last_step = 0.6, .pause_every = 16},
                  .settings = {.restores_energy = true},
                  .stretch = {.most = 2, .full_energy = 4}};
    const Starts starts = test_starts();
    const Source source = starts.source();
    Results on_gpu, on_cpu(format_of(job), source.size());
    engine.run(job, source, on_gpu, {});
    Feed feed(source.size(), 1);
    cpu_targets().front().work(job, source, feed, on_cpu.arrays());
    expect_same_bits(
        source.size(), [&](std::size_t i) { return on_gpu.outcome(i) == on_cpu.outcome(i); },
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
