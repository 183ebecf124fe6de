#include <numeric>

#include "host/render/engines/choice.hpp"
#include "host/render/engines/shares.hpp"
#include "tests/support/engine_contract.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {

std::vector<std::unique_ptr<Engine>> tested_engines() {
    std::vector<std::unique_ptr<Engine>> engines;
    for (const CpuTarget& target : std::span(cpu_targets()).first(cpu_targets().size() - 1))
        engines.push_back(open_cpu_engine(1, target));
    engines.push_back(open_cpu_engine(5));
    return engines;
}

namespace {

TEST(EngineChoice, ABadListOfDevicesIsRefused) {
    const auto refusal_of = [](const char* backend, const char* devices) {
        return refusal([&] { open_engine({.backend = backend, .devices = devices}); });
    };
    for (const char* devices : {"", "0,", "one", "-1", "0.5", "0 1", "99999999999"})
        EXPECT_THAT(refusal_of("auto", devices), HasSubstr("--devices must be all, or numbers")) << devices;
    EXPECT_THAT(refusal_of("auto", "1, 1"), HasSubstr("GPU 1 twice"));
    EXPECT_THAT(refusal_of("auto", "999"), HasSubstr("--devices names"));
    EXPECT_THAT(refusal_of("cpu", "0"), HasSubstr("--backend cpu uses none"));
    EXPECT_EQ(refusal_of("cpu", " All "), "(accepted)");
}

// Each sample's value here is its own index.
TEST(Shares, CoverEverySampleOnceAndInProportion) {
    Dice dice(11);
    for (int trial = 0; trial < 200; ++trial) {
        const bool is_list = trial % 2 == 0;
        const std::uint32_t width = is_list ? 1 : 1 + dice.below(9), height = 1 + dice.below(60);
        Starts starts({}, width, height);
        std::ranges::generate(starts.column(slot::across, Along::x), [col = 0]() mutable { return col++; });
        std::ranges::generate(starts.column(slot::up, Along::y), [row = 0]() mutable { return row++; });
        const Source source = starts.source();
        std::vector<double> weights(1 + dice.below(5));
        for (double& weight : weights) weight = dice.between(1, 10);

        Results values({}, width * height);
        std::vector<Share> shares = deal(source, weights);
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const Source part = shares[i].source();
            shares[i].results().reshape({}, part.size());
            for (std::uint32_t k = 0; k < part.size(); ++k)
                shares[i].results().set_value(k, 0,
                                              1 + sample(part, k)[slot::up] * width + sample(part, k)[slot::across]);
            shares[i].deliver(values);
            const double fair_rows = height * weights[i] / std::reduce(weights.begin(), weights.end());
            EXPECT_NEAR(1.0 * part.size() / width, fair_rows, weights.size());
        }
        for (std::size_t k = 0; k < values.count(); ++k) ASSERT_EQ(values.value(k), 1 + k) << "trial " << trial;
    }
}

}  // namespace
}  // namespace pendula::testing
