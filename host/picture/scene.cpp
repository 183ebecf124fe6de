#include "host/picture/scene.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "host/base/error.hpp"
#include "host/motion/adaptive.hpp"
#include "host/motion/mechanics.hpp"

namespace pendula {
namespace {

// The same steps from a start that differs in one value, by degrees or rad/s.
std::unique_ptr<Trajectory> neighbour(const TracePlan& plan, const Parameter& differing, double offset) {
    Setup setup = plan.setup;
    Coordinates start = plan.start;
    start.at(differing.slot) += differing.kind == Kind::angle ? offset / degrees_per_radian : offset;
    if (plan.is_adaptive) return adaptive_trajectory(*plan.model, setup, start, plan.job.schedule.t_max);
    if (plan.model->is_typed()) {
        setup[differing.slot] += start.at(differing.slot) - plan.start.at(differing.slot);
    } else {
        plan.model->set_start(setup, start);
    }
    // A prefix is all but exact, so beside one a neighbour needs finer steps.
    Job job = plan.job;
    if (plan.shared_prefix) {
        job.precision = Precision::f64;
        reschedule(job, job.schedule.t_max, std::max(job.schedule.dt / 4, job.schedule.t_max / most_steps));
    }
    return plan.model->dynamics(setup)->replay(job, start, {});
}

// The solution of θ'' + c θ' + (g/l) θ = 0.
Pose small_angle_pose(const TracePlan& plan, double time) {
    const Setup& setup = plan.setup;
    const auto [theta, omega, phi, phidot] = plan.model->arm_of(plan.start, 0);
    const double length = plan.model->length_to(0, setup);
    const double decay = setup[slot::damping] / 2;
    const std::complex<double> root = std::sqrt(std::complex(decay * decay - setup[slot::g] / length));
    const auto slow = std::exp((root - decay) * time), fast = std::exp((-root - decay) * time);
    const auto odd = std::abs(root) * time < 1e-6 ? time * slow : (slow - fast) / (2.0 * root);
    const double angle = (theta * (slow + fast) / 2.0 + (omega + decay * theta) * odd).real();
    return {.variables = {angle}, .points = {Point{length * std::sin(angle), -length * std::cos(angle)}}};
}

}  // namespace

void History::cover(Trajectory& trajectory, double time, double length, double finest_interval) {
    constexpr double most_poses = 5000;
    const double interval = std::max(finest_interval, length / most_poses);
    const auto first = static_cast<std::int64_t>(std::max(0.0, time - length) / interval);
    const auto end = static_cast<std::int64_t>(std::ceil(time / interval));

    // All but the last pose lie on the grid, and can be kept.
    std::int64_t kept = std::min(first_ + std::ssize(poses) - 1, end) - first;
    if (interval != interval_ || first < first_ || kept < 0) kept = 0;
    poses.erase(poses.begin(), kept > 0 ? poses.begin() + (first - first_) : poses.end());
    poses.resize(kept);
    interval_ = interval;
    first_ = first;

    times.clear();
    for (std::int64_t index = first; index <= end; ++index) {
        times.push_back(index == end ? time : static_cast<double>(index) * interval);
        if (index - first >= kept) poses.push_back(trajectory.at(times.back()));
    }
}

Scene::Scene(TracePlan trace, const Recipe& settings, const Control& control)
    : plan(std::move(trace)),
      trail(settings.number("trail")),
      rest_energy(plan.model->is_typed() ? 0 : Mechanics(*plan.model, plan.setup).rest_energy()),
      natural_time_(8 / requirements_of_pendulum(*plan.model, plan.setup, t_max()).scales.fastest_rate),
      has_twin_(settings.text("twin") != "none"),
      has_small_angle_(settings.text("small-angle") == "on") {
    const Parameter* named =
        has_twin_ ? find_quantity(*plan.model, settings.text("twin")) : quantities_of(*plan.model).data();
    if (named == nullptr)
        throw InputError("@twin {} is not a start value of the {} model", settings.text("twin"), plan.model->name);
    const Parameter& differing = *named;

    trajectories_.push_back(plan.trajectory(control));
    start = trajectories_[0]->at(0);
    if (plan.model->is_typed()) {
        // Its rate is a mean one; and a stiff system looks far slower than its steps.
        natural_time_ = std::max(natural_time_ / 2, std::min(t_max(), 1e6 * plan.job.schedule.dt) / 60);
        const double framed = std::min(t_max(), 10 * plotted_seconds());
        past.cover(*trajectories_[0], framed, framed, natural_time_ / 40);
        scales = sketch.emplace(plan).scales_around(past.poses);
    }
    const double offset = settings.number("offset");
    const bool has_company = has_twin_ || settings.number("fan") > 0;
    const double least_offset = plan.shared_prefix ? 1e-5 : plan.job.precision == Precision::f32 ? 1e-3 : 1e-11;
    if (has_company && offset != 0 && std::fabs(offset) < least_offset) {
        warning = message("@offset {:g} is lost in this pendulum's rounding; it needs to be at least {:g}", offset,
                          least_offset);
    }
    if (has_twin_) trajectories_.push_back(neighbour(plan, differing, offset));
    fan.resize(static_cast<std::size_t>(settings.number("fan")));
    for (int member = 1; member <= std::ssize(fan); ++member) {
        trajectories_.push_back(neighbour(plan, differing, offset * member / settings.number("fan")));
    }
    go_to(0);
}

double Scene::plotted_seconds() const {
    return std::min(t_max(), 60 * natural_time_);
}

bool Scene::go_to(double wanted, double most_steps) {
    wanted = std::clamp(wanted, 0.0, t_max());
    const double affordable = reached_ + most_steps / static_cast<double>(trajectories_.size()) * plan.job.schedule.dt;
    if (wanted > affordable) {
        reached_ = affordable;
        for (const auto& trajectory : trajectories_) trajectory->at(reached_);
        return false;
    }
    reached_ = std::max(reached_, wanted);
    time = wanted;

    const double length = std::max(trail, plotted_seconds());
    past.cover(*trajectories_[0], time, length, natural_time_ / 40);
    pose = past.poses.back();
    if (has_twin_) {
        twin_past.cover(*trajectories_[1], time, length, natural_time_ / 40);
        twin = twin_past.poses.back();
    }
    for (std::size_t member = 0; member < fan.size(); ++member)
        fan[member] = trajectories_[member + (has_twin_ ? 2 : 1)]->at(time);
    if (has_small_angle_) small_angle = small_angle_pose(plan, time);
    return true;
}

}  // namespace pendula
