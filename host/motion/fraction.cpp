#include "host/motion/fraction.hpp"

#include <cmath>
#include <numbers>
#include <random>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/plan/plan.hpp"
#include "kernels/numbers/scalar.hpp"

namespace pendula {
namespace {

// Lengths of runs, in the time in which the arms typically turn by a radian. Each is `stage_ratio` times the last.
constexpr double stage_ratio = 4;
constexpr double shortest_telling_run = 200;
constexpr double shortest_automatic_run = 1000;
constexpr double longest_automatic_run = 16000;
constexpr double most_automatic_steps = 2e7;  // an orbit, in a run beyond the shortest

// A regular orbit's tangent grows in step with time. These are logarithms of the growth beyond that.
constexpr double most_regular_excess = 3;
constexpr double least_chaotic_excess = 10;

// RK4 is not symplectic. Its drift of the energy, as a share, feeds the shear between neighbouring regular orbits, so
// that they look chaotic once drift × length passes about 10.
constexpr double most_drift_by_length = 1;

// The usual step allows this drift by the planner's formula. A short trial measures the real one, if that is quick.
constexpr double usual_drift = 1e-2;
constexpr double most_trial_steps = 1e5;

// Converting units leaves noise in the last digits, which chaos would turn into other verdicts.
double tidied(double value, int digits = 9) {
    return rounded(value, digits);
}

// Wilson's 95 % bound for a share; `side` is −1 or 1.
double bound_of(double share, int count, double side) {
    const double pull = square(1.959964) / count;
    const double bound =
        (share + pull / 2 + side * std::sqrt(pull * share * (1 - share) + square(pull) / 4)) / (1 + pull);
    return share == (1 + side) / 2 ? share : bound;
}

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
            throw InputError("@energy {:g} leaves the arms next to no room to move", energy);
        const Generalised angles{widest[0] * draw(), widest[1] * draw()};
        const double kinetic = energy - mechanics.potential(angles);
        if (kinetic <= 0) continue;
        const Matrix mass = mechanics.mass(angles);
        if (square(draw()) * largest_determinant > determinant_of(mass)) continue;

        const double phase = std::numbers::pi * draw();
        const double p2 = std::sin(phase) * std::sqrt(2 * kinetic * mass[1][1]);
        starts.push_back(mechanics.joined(angles, rates_with(mass, kinetic, p2, std::cos(phase))));
    }
    return starts;
}

EnergySurface::EnergySurface(const Recipe& recipe, double energy)
    : model_(&recipe.model()), may_stop_early_(!recipe.is_set("t-max")) {
    const Settings settings = settings_of(recipe.only(
        [](const Parameter& each) { return each.group == Group::pendulum || each.group == Group::numerics; }));
    const Setup setup = make_setup(settings);
    check_energy_surface(*model_, setup, energy, "a chaotic fraction");
    const Matrix mass = Mechanics(*model_, setup).mass({});
    unit_ = std::sqrt((mass[0][0] + mass[1][1]) / (energy + model_->scales(setup).potential_range / 3));
    const Link& inner = model_->links[0];
    energy_ = tidied(energy * square(unit_ / setup[inner.length]) / setup[inner.mass]);
    setup_ = model_->in_units(setup, setup[inner.length], setup[inner.mass], unit_);
    for (double& value : setup_.slots) value = tidied(value);

    longest_ = may_stop_early_ ? longest_automatic_run : tidied(settings.t_max / unit_);
    if (settings.dt) given_step_ = tidied(*settings.dt / unit_);
    given_precision_ = settings.precision;

    Settings trial = settings;
    trial.measure = find_named(measures(), "lyapunov");
    trial.dt.reset();
    trial.precision.reset();
    trial.t_max = std::clamp(longest_, 1e-20, shortest_telling_run);
    usual_ = job_at_energy(trial, setup_, energy_, usual_drift, warnings);
    drift_ = usual_.schedule.steps <= most_trial_steps ? measured_drift() : usual_drift / shortest_telling_run;

    // Left to itself, it runs no longer than it can afford, or than a given step or precision allows.
    const auto step = [&] { return given_step_.value_or(step_for(longest_)); };
    const auto is_step_coarse = [&] { return step() > 1.05 * step_for(longest_); };
    const auto is_f32_coarse = [&] { return given_precision_ == Precision::f32 && !fits_f32(longest_, step()); };
    while (may_stop_early_ && longest_ > shortest_automatic_run &&
           (longest_ / step() > most_automatic_steps || is_step_coarse() || is_f32_coarse()))
        longest_ /= stage_ratio;

    if (longest_ / step() > most_steps) {
        throw InputError("runs of {:g} s take {:.3g} steps at this energy; the limit is {:g}, so give a shorter @t-max",
                         longest_ * unit_, longest_ / step(), most_steps);
    }
    if (is_step_coarse()) {
        warnings.push_back(message("@dt {:g} can make regular orbits look chaotic at {:g} J; auto would use {:.2g}",
                                   *settings.dt, energy, step_for(longest_) * unit_));
    }
    if (is_f32_coarse())
        warnings.push_back(message("@precision f32 can make regular orbits look chaotic; auto would use f64"));
}

std::vector<Setup> EnergySurface::samples(int count, std::uint64_t seed) const {
    std::vector<Setup> list;
    for (const Coordinates& start : draw_starts(Mechanics(*model_, setup_), energy_, count, seed))
        model_->set_start(list.emplace_back(setup_), start);
    return list;
}

// The planner's formula allows for the whole of the potential, and so would waste most of the work at a low energy.
double EnergySurface::measured_drift() const {
    Job job = usual_;
    job.precision = Precision::f64;
    double largest = 1e-12;
    for (const Setup& sample : samples(16, 0)) {
        const auto trajectory = model_->dynamics(sample)->replay(job, {}, {});
        const double start = trajectory->at(0).energy;
        largest = std::fmax(largest, std::fabs(trajectory->at(job.schedule.t_max).energy - start) / energy_);
    }
    return largest / job.schedule.t_max;
}

// The drift goes as the step's fifth power.
double EnergySurface::step_for(double length) const {
    return tidied(usual_.schedule.dt * std::min(2.0, std::pow(most_drift_by_length / (drift_ * square(length)), 0.2)),
                  2);
}

bool EnergySurface::fits_f32(double length, double step) const {
    return usual_.precision == Precision::f32 && f32_drift_a_step * length / step * length <= most_drift_by_length;
}

Job EnergySurface::job_for(double length) const {
    Job job = usual_;
    const double step = given_step_.value_or(step_for(length));
    job.precision = given_precision_.value_or(fits_f32(length, step) ? Precision::f32 : Precision::f64);
    job.schedule.pause_every = std::max(4U, usual_.schedule.pause_every / 2);  // as the step may be twice the usual
    reschedule(job, length, step);
    return job;
}

// A sticky orbit looks regular for a long time, so every start that is not plainly chaotic runs again, for longer.
Fraction EnergySurface::chaotic_fraction(Engine& engine, int starts, std::uint64_t seed, const Control& control) const {
    std::vector<double> lengths{longest_};
    while (lengths.front() >= shortest_telling_run) lengths.insert(lengths.begin(), lengths.front() / stage_ratio);

    // Under a heavy tip, any tangent swings by about this much as the inner arm whips through.
    const double swing = -std::log(model_->scales(setup_).conditioning);
    std::vector<Setup> unsettled = samples(starts, seed);
    Fraction result;
    for (const double length : lengths) {
        const Job job = job_for(length);
        const double share = std::pow(length / longest_, 1.4);  // of the work, as the step shrinks too
        Results exponents;
        result.steps += engine.run(job, Starts(unsettled).source(), exponents, control.part(share / 7, share * 6 / 7));

        const double suspected_before = result.chaotic + result.undecided;
        std::vector<Setup> left;
        int undecided = 0;
        for (std::size_t i = 0; i < exponents.count(); ++i) {
            if (exponents.status(i) == Status::failed) throw integration_failure(job.schedule.dt * unit_);
            const double excess = exponents.value(i) * length - std::log1p(length) - swing;
            if (excess > least_chaotic_excess) continue;
            left.push_back(unsettled[i]);
            undecided += excess > most_regular_excess ? 1 : 0;
        }
        unsettled = std::move(left);
        result.chaotic = static_cast<double>(starts - std::ssize(unsettled)) / starts;
        result.undecided = 1.0 * undecided / starts;
        result.seconds = length * unit_;

        // What is still to come has been seen to stay under the last stage's rise; after a short run, under a multiple.
        const double rise = std::max(0.0, result.chaotic + result.undecided - suspected_before);
        double open = result.undecided + rise * std::max(1.0, 3 * shortest_automatic_run / length);
        if (length == longest_ && length < shortest_telling_run) open = result.undecided = 1 - result.chaotic;
        result.low = bound_of(result.chaotic, starts, -1);
        result.high = bound_of(std::min(1.0, result.chaotic + open), starts, 1);

        const bool is_settled = open <= (bound_of(result.chaotic, starts, 1) - result.low) / 4;
        if (unsettled.empty() || (may_stop_early_ && length >= shortest_automatic_run && is_settled)) break;
    }
    return result;
}

}  // namespace pendula
