#include "host/motion/section.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/base/error.hpp"
#include "host/base/threads.hpp"
#include "kernels/cpu/target.hpp"

namespace pendula {
namespace {

constexpr double most_section_steps = 2e10;  // of all orbits; keeps the points under a few gigabytes

double wrapped_degrees(double radians) {
    return std::remainder(radians * degrees_per_radian, 360);
}

double momentum_of(const Mechanics& mechanics, const Coordinates& at) {
    return mechanics.momenta(mechanics.angles_of(at), mechanics.rates_of(at))[1];
}

}  // namespace

Section::Section(const Recipe& recipe, double energy, int orbits)
    : model_(&recipe.model()), setup_(make_setup(pendulum_of(recipe))), energy_(energy) {
    check_energy_surface(*model_, setup_, energy, "a section");
    job = job_at_energy(settings_of(recipe), setup_, energy, 1e-5, warnings);
    job.precision = Precision::f64;
    if (static_cast<double>(job.schedule.steps) * orbits > most_section_steps) {
        throw InputError("@orbits {} for @t-max {:g} takes {:.3g} steps; the limit is {:g}", orbits, job.schedule.t_max,
                         static_cast<double>(job.schedule.steps) * orbits, most_section_steps);
    }

    // A spring can hold the arm closer than gravity alone would.
    double widest = mechanics().widest_swing(1, energy);
    while (mechanics().potential({0, 0.99 * widest}) > energy) widest *= 0.99;
    const double angle = std::min(180.0, 1.04 * widest * degrees_per_radian);
    const double momentum = 1.04 * std::sqrt(2 * energy * mechanics().mass({})[1][1]);
    degrees = {-angle, angle};
    momenta = {-momentum, momentum};

    // Multiples of the plastic number's inverse powers fill a square evenly.
    for (int draw = 1; std::ssize(orbits_) < orbits; ++draw) {
        const auto start = start_at(degrees.value_at(std::fmod(0.5 + draw * 0.754877666246693, 1)),
                                    momenta.value_at(std::fmod(0.5 + draw * 0.569840290998053, 1)));
        if (start) model_->set_start(orbits_.emplace_back(setup_), *start);
    }
    passages.resize(orbits_.size());
}

std::optional<Coordinates> Section::start_at(double theta2_degrees, double p2) const {
    const Generalised angles{0, theta2_degrees / degrees_per_radian};
    const Generalised rates = rates_with(mechanics().mass(angles), energy_ - mechanics().potential(angles), p2);
    return rates[0] > 0 ? std::optional(mechanics().joined(angles, rates)) : std::nullopt;
}

std::optional<Spot> Section::place_of(const Coordinates& state) const {
    const Mechanics mechanics = this->mechanics();
    const double energy = mechanics.dynamics().pose(state, 0).energy - mechanics.rest_energy();
    if (std::fabs(energy - energy_) > 1e-5 * energy_) return std::nullopt;
    return spot_of(mechanics, state);
}

Spot Section::spot_of(const Mechanics& mechanics, const Coordinates& state) const {
    return {degrees.position(wrapped_degrees(state[model_->theta(1)])),
            1 - momenta.position(momentum_of(mechanics, state))};
}

void Section::follow_orbits(const Control& control) {
    constexpr std::uint32_t stretch = 1 << 15;  // steps between reports
    const CpuTarget& target = cpu_targets().front();
    const auto count = static_cast<int>(orbits_.size());
    const int width = target.orbits_at_once;
    const auto last = static_cast<std::uint32_t>(job.schedule.t_max / job.schedule.dt);
    for (std::uint32_t first = 0; first < last; first += stretch) {
        control.report(static_cast<double>(first) / last);
        parallel_for((count + width - 1) / width, 1, [&](int pack) {
            const int size = std::min(width, count - pack * width);
            target.follow_passages(job, first, std::min(first + stretch, last),
                                   std::span(orbits_).subspan(pack * width, size),
                                   std::span(passages).subspan(pack * width, size));
        });
    }
    if (std::ranges::any_of(orbits_, [&](const Setup& end) { return std::isnan(end[model_->omega(0)]); })) {
        throw integration_failure(job.schedule.dt);
    }
}

std::size_t Section::point_count() const {
    std::size_t count = 0;
    for (const std::vector<Passage>& orbit : passages) count += orbit.size();
    return count;
}

RowSource Section::table() const {
    const auto for_each_row = [this](const RowSink& sink) {
        const Mechanics mechanics = this->mechanics();
        for (int orbit = 0; orbit < std::ssize(passages); ++orbit) {
            for (const auto& [time, at] : passages[orbit])
                sink(std::array{1.0 * orbit, time, at[0], at[1], at[2], at[3], momentum_of(mechanics, at)});
        }
    };
    return {{"orbit", "t_s", "theta1_rad", "theta2_rad", "omega1_rad_s", "omega2_rad_s", "p2_kg_m2_s"}, for_each_row};
}

void Section::for_each_point(const std::function<void(std::size_t, Spot)>& visit) const {
    const Mechanics mechanics = this->mechanics();
    for (std::size_t orbit = 0; orbit < passages.size(); ++orbit) {
        for (const auto& [time, at] : passages[orbit]) visit(orbit, spot_of(mechanics, at));
    }
}

}  // namespace pendula
