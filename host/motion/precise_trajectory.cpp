#include "host/motion/precise_trajectory.hpp"

#include <algorithm>
#include <vector>

namespace pendula {
namespace {

// Keeps checkpoints, rounded to doubles, and reaches any time from the one before it.
class PreciseTrajectory final : public Trajectory {
  public:
    PreciseTrajectory(const ModelEntry& model, const FlowSpec& spec, Pace pace, Coordinates near, double duration,
                      double tolerance, const Control& control)
        : unit_(spec.unit),
          stride_(pace.stride),
          strides_apart_(1 + static_cast<int>(duration / unit_ / stride_ / most_checkpoints)),
          node_(spec, pace),
          dynamics_(model.dynamics(spec.setup.high)) {
        if (tolerance < 1e-14) {
            record(Node<DoubleDouble>(spec, pace), near, duration, tolerance, control);
        } else {
            record(node_, near, duration, tolerance, control);
        }
    }

    Pose at(double time) override {
        const double apart = stride_ * strides_apart_;
        const std::size_t index = std::min(static_cast<std::size_t>(time / unit_ / apart), checkpoints_.size() - 1);
        std::ranges::copy(checkpoints_[index].state, node_.state.begin());
        Coordinates near = checkpoints_[index].arms;
        for (double left = time / unit_ - static_cast<double>(index) * apart; left > 0;) {
            const double step = std::min(left, stride_);
            node_.advance(step, 0);
            near = node_.flow().coordinates(node_.state.data(), near);
            left -= step;
        }
        return dynamics_->pose(near, time);
    }

  private:
    static constexpr double most_checkpoints = 20000;

    struct Checkpoint {
        std::vector<Double> state;
        Coordinates arms;
    };

    template <class Number>
    void record(Node<Number> node, Coordinates near, double duration, double tolerance, const Control& control) {
        const auto strides = static_cast<std::int64_t>(duration / unit_ / stride_);
        for (std::int64_t taken = 0; taken <= strides; ++taken) {
            if (taken > 0) node.advance(stride_, tolerance);
            near = node.flow().coordinates(node.state.data(), near);
            if (taken % strides_apart_ != 0) continue;
            Checkpoint& checkpoint = checkpoints_.emplace_back(Checkpoint{std::vector<Double>(node.size()), near});
            std::ranges::transform(node.state, checkpoint.state.begin(), [](const Number& x) { return double(x); });
            control.report(static_cast<double>(taken) / static_cast<double>(strides + 1));
        }
    }

    double unit_;  // s
    double stride_;
    int strides_apart_;
    Node<Double> node_;
    std::unique_ptr<Dynamics> dynamics_;
    std::vector<Checkpoint> checkpoints_;
};

}  // namespace

std::unique_ptr<Trajectory> precise_trajectory(const ModelEntry& model, const FlowSpec& spec, Pace pace,
                                               const Coordinates& start, double duration, double tolerance,
                                               const Control& control) {
    return std::make_unique<PreciseTrajectory>(model, spec, pace, start, duration, tolerance, control);
}

PreciseHead precise_head(const Plan& plan, const Precise& x, const Precise& y) {
    return [model = plan.settings.model, requirements = plan.requirements(), spec = flow_spec_at(plan, x, y),
            duration = plan.prefix_seconds()](const Coordinates& start, const Control& control) {
        return precise_trajectory(*model, spec, pace_of(spec, requirements), start, duration, 1e-9 * requirements.span,
                                  control);
    };
}

}  // namespace pendula
