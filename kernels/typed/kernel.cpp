#include "kernels/typed/kernel.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "kernels/kernel_list.hpp"
#include "kernels/typed/recording.hpp"

namespace pendula {
namespace {

// All that a kernel has of a job.
auto key_of(const Job& job) {
    const MeasureSettings& settings = job.settings;
    return std::tuple(job.measure, job.precision, settings.watched, settings.transient > 0, settings.tangent,
                      settings.perturb, settings.threshold);
}

Term alert_of(const Recording& recording) {
    if (recording.shape.kind != ValueKind::event_time) return 0;
    const Terms& before = recording.readings;
    const Terms after = at_numbers(before, recording.next);
    std::optional<Term> any;
    for (std::size_t i = 0; i < before.size(); i += 3) {
        const auto arm = [i](const Terms& readings) {
            return Arm<Term>{{readings[i], readings[i + 1]}, readings[i + 2]};
        };
        const Term flag = may_cross_top(arm(before), arm(after));
        any = any ? *any | flag : flag;
    }
    return any.value_or(0) & Term::input(Level::lane, live_row);
}

// Moves whatever depends on the setup alone out of the steps, into fixed rows.
class Hoister {
  public:
    explicit Hoister(Terms first_rows) : rows(std::move(first_rows)) {}

    Tape hoisted(const Terms& formulas) {
        Terms results = Tape(formulas).rewritten([&](const GraphNode& node, const Terms& earlier) {
            const auto operand = [&](int which) {
                const Term term = earlier[node.operands.at(which)];
                return node.level > Level::setup ? from_row(term) : term;
            };
            return apply(node.op, operand(0), operand(1), operand(2));
        });
        for (Term& result : results) result = from_row(result);
        return Tape(results);
    }

    Terms rows;

  private:
    Term from_row(Term term) {
        if (term.level() != Level::setup) return term;
        const auto [entry, is_new] = places_.try_emplace(term.id(), static_cast<int>(rows.size()));
        if (is_new) rows.push_back(term);
        return Term::input(Level::lane, entry->second);
    }

    std::map<int, int> places_;  // by term
};

std::shared_ptr<const TypedKernel> make_kernel(const Formulas& formulas, const Job& job) {
    const Graph graph;
    const Recording recording(formulas, job);
    const Term unit = parameter_term(unit_input);
    Hoister hoister({unit, -1, recording.fate});

    Terms next = recording.next;
    next.push_back(alert_of(recording));
    const Tape step = hoister.hoisted(next), watch = hoister.hoisted(recording.readings);

    Terms seeded = recording.start;
    seeded.emplace_back();  // no alert
    seeded.append_range(at_unit(at_numbers(recording.readings, recording.start), unit));
    seeded.append_range(hoister.rows);

    Shape shape = recording.shape;
    shape.fixed_rows = static_cast<int>(hoister.rows.size());
    // NOLINTNEXTLINE(modernize-make-shared): its programs cannot be moved
    return std::shared_ptr<const TypedKernel>(
        new TypedKernel{job, shape, {Tape(seeded), Precision::f64}, {step, job.precision}, {watch, job.precision}});
}

}  // namespace

std::shared_ptr<const TypedKernel> Equations::kernel_for(const Job& job) const {
    constexpr std::size_t most_kept = 16;
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(kernels_, key_of(job), [](const auto& each) { return key_of(each->job); });
    if (found != kernels_.end()) return *found;
    if (kernels_.size() == most_kept) kernels_.erase(kernels_.begin());
    return kernels_.emplace_back(make_kernel(*this, job));
}

std::array<double, seed_inputs> seed_inputs_of(const Job& job, const Setup& setup) {
    std::array<double, seed_inputs> inputs{};
    std::ranges::copy(setup.slots, inputs.begin());
    inputs[unit_input] = job.schedule.dt / 2;
    inputs[side_step_input] = job.settings.transient / job.schedule.dt -
                              Lyapunov<DoublePendulum<double>>::extra_pause({job.schedule, job.settings});
    return inputs;
}

}  // namespace pendula
