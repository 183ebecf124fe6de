#include "host/motion/study.hpp"

#include <ranges>

#include "host/base/error.hpp"

namespace pendula {

Study::Study(Recipe pendulum, std::vector<double> joules, int starts_on_each, const Sweep& sweep)
    : recipe(std::move(pendulum)), energies(std::move(joules)), starts(starts_on_each), swept(sweep.swept) {
    if (swept != nullptr && !can_sweep(*swept))
        throw InputError("@sweep must name a mass, a length or the like, got {}", swept->name);
    for (const double value : sweep.values) {
        Recipe varied = recipe;
        if (swept != nullptr) varied.set(swept->name, fmt::format("{}", value));
        Curve& curve = curves.emplace_back(Curve{value});
        for (const double energy : energies) {
            const EnergySurface& surface = curve.surfaces.emplace_back(varied, energy);
            if (!surface.warnings.empty()) warnings = surface.warnings;
        }
    }
}

std::uint64_t Study::run(Engine& engine, std::uint64_t seed, const Control& control) {
    const double share = 1 / static_cast<double>(curves.size() * energies.size());
    std::uint64_t steps = 0;
    double done = 0;
    for (Curve& curve : curves) {
        for (const EnergySurface& surface : curve.surfaces) {
            steps +=
                curve.fractions.emplace_back(surface.chaotic_fraction(engine, starts, seed, control.part(done, share)))
                    .steps;
            done += share;
        }
    }
    return steps;
}

RowSource Study::table() const {
    std::vector<std::string> names{
        "energy_j", "chaotic", "low_95", "high_95", "undecided", "starts", "energy_above_rest_j", "longest_run_s"};
    if (swept != nullptr) names.emplace(names.begin(), swept->name);
    const auto for_each_row = [this](const RowSink& sink) {
        for (const Curve& curve : curves) {
            for (const auto& [energy, share] : std::views::zip(energies, curve.fractions)) {
                const std::array row{curve.swept_value,
                                     energy,
                                     rounded(share.chaotic, 6),
                                     rounded(share.low, 6),
                                     rounded(share.high, 6),
                                     rounded(share.undecided, 6),
                                     1.0 * starts,
                                     energy,
                                     rounded(share.seconds, 6)};
                sink(std::span(row).subspan(swept != nullptr ? 0 : 1));
            }
        }
    };
    return {names, for_each_row};
}

}  // namespace pendula
