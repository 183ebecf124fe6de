#include "host/analysis/fraction.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "host/analysis/section.hpp"
#include "host/error.hpp"
#include "kernels/numbers/scalar.hpp"

namespace pendula {
namespace {

double determinant_of(const Matrix& mass) {
    return mass[0][0] * mass[1][1] - square(mass[0][1]);
}

}  // namespace

// With two degrees of freedom, the rates that fit an energy form an ellipse whose measure goes as √det M, whatever
// the kinetic energy. So the angles are drawn with that weight, and the rates evenly round the ellipse.
std::vector<Coordinates> draw_starts(const Mechanics& mechanics, double energy, int count, std::uint64_t seed) {
    std::mt19937_64 generator(seed);
    const auto draw = [&] { return std::ldexp(static_cast<double>(generator() >> 11), -52) - 1; };  // in [−1, 1)
    const std::array widest{mechanics.widest_swing(0, energy), mechanics.widest_swing(1, energy)};
    const double largest_determinant = mechanics.mass({})[0][0] * mechanics.mass({})[1][1];

    std::vector<Coordinates> starts;
    for (std::size_t tries = 0; std::ssize(starts) < count; ++tries) {
        if (tries > 100000 * (starts.size() + 10))
            throw InputError("--energy {:g} leaves the arms next to no room to move", energy);
        const Generalised angles{widest[0] * draw(), widest[1] * draw()};
        const double kinetic = energy - mechanics.potential(angles);
        if (kinetic <= 0) continue;
        const Matrix mass = mechanics.mass(angles);
        if (square(draw()) * largest_determinant > determinant_of(mass)) continue;

        const double phase = std::numbers::pi * draw();
        const double p2 = std::sin(phase) * std::sqrt(2 * kinetic * mass[1][1]);
        starts.push_back(joined(angles, rates_with(mass, kinetic, p2, std::cos(phase))));
    }
    return starts;
}

EnergySurface::EnergySurface(const Recipe& recipe, double energy)
    : model_(&recipe.model()), setup_(make_setup(recipe)), energy_(energy) {
    check_energy_surface(recipe, setup_, energy, "a chaotic fraction");
    Recipe growth = recipe.only([](const Parameter& each) { return each.group != Group::measure; });
    growth.set("measure", "lyapunov");
    job = job_at_energy(growth, setup_, energy, 1e-2, warnings);
    job.settings.transient = job.schedule.t_max / 2;
}

// Over the second half of a run, a regular orbit's tangent doubles, give or take its swing between angles and rates.
// A chaotic one's grows without bound.
Fraction EnergySurface::chaotic_fraction(Engine& engine, int starts, std::uint64_t seed, const Control& control) const {
    std::vector<Sample> samples;
    for (const Coordinates& start : draw_starts(Mechanics(*model_, setup_), energy_, starts, seed))
        samples.push_back({starting_at(setup_, start)});
    std::vector<double> exponents(samples.size());
    Fraction result{.steps = engine.run(job, {.list = samples}, exponents, control)};

    const double typical_rate = std::max(model_->scales(setup_).fastest_rate / 4,
                                         std::sqrt(energy_ / Mechanics(*model_, setup_).mass({})[1][1]));
    const double most_regular_growth = 2 + std::fabs(std::log(typical_rate));
    const bool is_too_short = job.schedule.t_max * typical_rate < 100 * most_regular_growth;  // to rule out weak chaos
    for (const double exponent : exponents) {
        if (std::isnan(exponent)) throw integration_failure(job.schedule.dt);
        const double growth = exponent * job.schedule.t_max / 2;
        if (growth > most_regular_growth || is_too_short)
            ++(growth > 2 * most_regular_growth ? result.chaotic : result.undecided);
    }
    result.chaotic /= starts;
    result.undecided /= starts;

    const double pull = square(1.959964) / starts;
    const double half_width = std::sqrt(pull * result.chaotic * (1 - result.chaotic) + square(pull) / 4);
    result.low = std::clamp((result.chaotic + pull / 2 - half_width) / (1 + pull), 0.0, result.chaotic);
    result.high = std::clamp((result.chaotic + pull / 2 + half_width) / (1 + pull), result.chaotic, 1.0);
    return result;
}

}  // namespace pendula
