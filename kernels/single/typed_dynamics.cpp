#include "kernels/single/typed_dynamics.hpp"

#include <cmath>

#include "kernels/kernel_list.hpp"
#include "kernels/single/replay.hpp"
#include "kernels/typed/evaluator.hpp"
#include "kernels/typed/generated.hpp"
#include "kernels/typed/kernel.hpp"

namespace pendula {
namespace {

// The rows of state, and then the fixed rows.
std::vector<double> seeded_rows(const TypedKernel& kernel, const Job& job, const Setup& setup) {
    std::vector<double> rows(kernel.seed.outputs.size());
    Interpreter<double>(kernel.seed)(seed_inputs_of(job, setup).data(), nullptr, rows.data());
    return rows;
}

// A lane at one of its steps, as `Replay` takes it. It runs the job's own kernel, and so has its bits.
template <class Real>
class RowsMoment {
  public:
    RowsMoment(const Job& job, const Setup& setup, const Prefix& prefix, const Coordinates& near)
        : kernel_(job.typed->kernel_for(job)),
          step_(std::make_shared<Interpreter<Real>>(kernel_->step)),
          rows_(std::from_range, seeded_rows(*kernel_, job, setup)),
          near_(near) {
        lane_.schedule = job.schedule;
        lane_.step = prefix.steps;
        bound().set_off(setup[slot::across], setup[slot::up], prefix, job);
    }

    const Schedule& schedule() const { return lane_.schedule; }
    std::uint32_t step() const { return lane_.step; }

    bool advance(const Job& job) {
        take_step();
        ++lane_.step;
        bound().review({}, false, job);
        return count_turns();
    }

    std::optional<Coordinates> variables_after(double share, double length) const {
        RowsMoment later = *this;
        if (share > 0) {
            later.bound().measure.model.rescale_time(Real(share / length));
            later.take_step();
        }
        return later.count_turns() ? std::optional(later.near_) : std::nullopt;
    }

  private:
    Lane<FinalVariables<Generated<Real>>>& bound() {
        const Shape& shape = kernel_->shape;
        bind(lane_, Rows<Real>{rows_.data(), 1, &shape}, Rows<Real>{&rows_[shape.state_rows()], 1, &shape});
        return lane_;
    }

    void take_step() { (*step_)(rows_.data(), &rows_[kernel_->shape.state_rows()], rows_.data()); }

    // False when the state is not sound.
    bool count_turns() {
        const Shape& shape = kernel_->shape;
        Shape alone = shape;  // any twin may be lost
        alone.pendulums = 1;
        const Rows<Real> rows{rows_.data(), 1, &alone};
        Coordinates now{};
        rows.get_variables(now.data());
        for (int i = 0; i < shape.variables; ++i)
            near_.at(i) = shape.turns(i) ? unwrapped(now.at(i), near_.at(i)) : now.at(i);
        return all_sound(lane_.measure.model, rows);
    }

    std::shared_ptr<const TypedKernel> kernel_;
    std::shared_ptr<Interpreter<Real>> step_;
    std::vector<Real> rows_;
    Lane<FinalVariables<Generated<Real>>> lane_{};
    Coordinates near_;
};

class TypedDynamics final : public Dynamics {
  public:
    TypedDynamics(const Equations& equations, const Setup& setup, InstructionSet set)
        : equations_(&equations),
          setup_(setup),
          set_(set),
          slopes_(equations.slopes, setup),
          invariants_(equations.invariants, setup) {}

    std::unique_ptr<Trajectory> replay(const Job& job, const Coordinates& near, const Prefix& prefix) const override {
        const auto replay_in = [&]<class Real>(Real) -> std::unique_ptr<Trajectory> {
            return std::make_unique<Replay<RowsMoment<Real>>>(job, RowsMoment<Real>(job, setup_, prefix, near),
                                                              std::make_unique<TypedDynamics>(*this));
        };
        return job.precision == Precision::f32 ? replay_in(float{}) : replay_in(double{});
    }

    Coordinates slope(const Coordinates& at, double time) const override {
        Coordinates result{};
        std::ranges::copy(slopes_(at, time), result.begin());
        return result;
    }

    Pose pose(const Coordinates& at, double time) const override {
        const std::span<const double> invariants = invariants_(at, time);
        const double energy = invariants.empty() || std::isnan(invariants[0]) ? 0 : invariants[0];
        return {.variables = at, .energy = std::isnan(at[0]) ? at[0] : energy, .time = time};
    }

    void energy_changes(const Coordinates& /*at*/, std::span<const Coordinates> along, double* changes) const override {
        std::fill_n(changes, along.size(), not_a_number);
    }

    // The frame's pendulum is all of a lane's rows.
    TangentFrame start_frame() const override {
        const auto kernel = equations_->kernel_for(tangent_job());
        TangentFrame frame{seeded_rows(*kernel, tangent_job(), setup_)};
        for (int i = 0; i < kernel->shape.changes; ++i) frame.tangents.emplace_back(kernel->shape.changes).at(i) = 1;
        return frame;
    }

    // Each tangent has a lane.
    bool carry(TangentFrame& frame, double dt, std::uint32_t steps) const override {
        const auto kernel = equations_->kernel_for(tangent_job());
        const Shape& shape = kernel->shape;
        const int vector = Routine<double>::lanes_per_vector(set_),
                  lanes = (shape.changes + vector - 1) / vector * vector;
        frame.pendulum.at(shape.state_rows() + unit_row) = dt / 2;

        Block<double> rows(frame.pendulum.size(), lanes), spare(shape.state_rows(), lanes);
        for (int row = 0; const double number : frame.pendulum) std::fill_n(rows.row(row++), lanes, number);
        const auto for_each_change = [&](double* block, const auto& visit) {
            for (int lane = 0; lane < shape.changes; ++lane) {
                for (int i = 0; i < shape.changes; ++i)
                    visit(block[(shape.values + i) * lanes + lane], frame.tangents[lane][i]);
            }
        };
        double *now = rows.row(0), *next = spare.row(0);
        for_each_change(now, [](double& held, double change) { held = change; });
        Routine<double> step(kernel->step, set_, lanes);
        for (; steps > 0; --steps, std::swap(now, next)) step(now, rows.row(shape.state_rows()), next);

        for_each_change(now, [](double held, double& change) { change = held; });
        for (int row = 0; row < shape.values; ++row) frame.pendulum[row] = flushed(now[row * lanes]);
        return all_sound(Generated<double>{}, Rows<double>{frame.pendulum.data(), 1, &shape});
    }

  private:
    Job tangent_job() const {
        return {.measure = measure_index<Lyapunov>(),
                .precision = Precision::f64,
                .schedule = {1, 1, 1},
                .typed = equations_};
    }

    const Equations* equations_;
    Setup setup_;
    InstructionSet set_;
    mutable Evaluator slopes_, invariants_;
};

}  // namespace

std::unique_ptr<Dynamics> typed_dynamics(const Equations& equations, const Setup& setup, InstructionSet set) {
    return std::make_unique<TypedDynamics>(equations, setup, set);
}

}  // namespace pendula
