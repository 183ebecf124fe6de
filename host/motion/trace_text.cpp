// A trace in words and as a table.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/motion/mechanics.hpp"
#include "host/motion/methods.hpp"
#include "host/motion/trace.hpp"
#include "kernels/typed/evaluator.hpp"

namespace pendula {
namespace {

struct TraceColumn {
    std::string name;
    std::function<double(const Pose&)> value;
};

std::vector<TraceColumn> trace_columns(const ModelEntry& model, const Setup& setup) {
    std::vector<TraceColumn> columns;
    columns.reserve(model.variables.size());
    for (int i = 0; i < model.variable_count(); ++i)
        columns.push_back({model.variables[i].column, [i](const Pose& pose) { return pose.variables.at(i); }});
    for (int arm = 0; arm < model.arms; ++arm) {
        for (const auto& [name, member] : {std::pair{'x', &Point::x}, {'y', &Point::y}, {'z', &Point::z}}) {
            if (name == 'z' && model.is_planar) continue;
            columns.push_back({fmt::format("{}{}_m", name, arm + 1),
                               [arm, along = member](const Pose& pose) { return pose.points.at(arm).*along; }});
        }
    }
    for (std::size_t i = 0; i < model.invariants.size(); ++i) {
        columns.push_back({model.invariants[i],
                           [i, invariants = Evaluator(model.equations->invariants, setup)](const Pose& pose) mutable {
                               return invariants(pose.variables, pose.time)[i];
                           }});
    }
    if (!model.keeps_energy || model.is_typed()) return columns;
    columns.push_back({"energy_j", [](const Pose& pose) { return pose.energy; }});
    columns.push_back({"energy_above_rest_j", [rest = Mechanics(model, setup).rest_energy()](const Pose& pose) {
                           return pose.energy - rest;
                       }});
    return columns;
}

}  // namespace

std::string outcome_text(const ModelEntry& model, const Job& job, const Outcome& outcome, int digits) {
    const MeasureEntry& measure = measures().at(job.measure);
    if (outcome.status == Status::failed) return "the integration failed";
    if (outcome.status == Status::escapes) return "escapes to infinity";
    if (outcome.status == Status::cannot_exist) return "no such start";
    if (outcome.status == Status::cannot_flip) return "cannot flip";
    if (outcome.status == Status::not_by_t_max) return fmt::format("no {} by {:g} s", measure.name, job.schedule.t_max);
    const auto with_its_unit = [&](const Channel& channel, double value) {
        value = channel.shown(value);
        const std::string number = digits > 0                        ? rounded_text(value, digits)
                                   : job.precision == Precision::f32 ? fmt::format("{}", static_cast<float>(value))
                                                                     : fmt::format("{}", value);
        return fmt::format("{}{}{}", number, channel.unit.empty() || channel.is_angle ? "" : " ", channel.unit);
    };
    std::vector<std::string> values;
    for (const Channel& channel : channels_of(model, measure))
        values.push_back(with_its_unit(channel, outcome.values.at(values.size())));
    return fmt::format("{} {}", measure.wording, join(values, ", "));
}

Error failure_of(const TracePlan& plan, double time) {
    if (!plan.model->is_typed())
        return Error("the integration failed before t = {:g} s; a dt of {:g} s is too long", time,
                     plan.job.schedule.dt);
    return Error(
        "the motion ends before t = {:g} s: it escapes to infinity, meets a singularity or leaves a function's "
        "domain{}; a shorter @t-max stops "
        "before that",
        time, plan.is_adaptive ? "" : fmt::format(", or a dt of {:g} s is too long", plan.job.schedule.dt));
}

std::string steps_text(const TracePlan& plan) {
    if (plan.is_adaptive) return "adaptive steps";
    std::string step = fmt::format("dt {:.3g} s", plan.job.schedule.dt);
    if (plan.method == nullptr) return step;
    return fmt::format("{}, {}", plan.method->name,
                       plan.method->is_adaptive ? fmt::format("tolerance {:g}", plan.tolerance) : step);
}

RowTimes::RowTimes(double t_max, double every) : t_max_(t_max), every_(every) {
    const double intervals = std::max(1.0, std::ceil(t_max / every * (1 - 1e-12)));
    if (intervals > 1e8) {
        throw InputError("@every {:g} gives {:.3g} rows in {:g} s; the limit is 1e8", every, intervals, t_max);
    }
    size_ = static_cast<std::size_t>(intervals) + 1;
}

RowSource trace_table(const TracePlan& plan, Trajectory& trajectory, const RowTimes& times, const Control& control) {
    const std::vector<TraceColumn> columns = trace_columns(*plan.model, plan.setup);
    std::vector<std::string> names{plan.model->is_typed() ? "t" : "t_s"};
    names.append_range(names_of(columns));
    const auto for_each_row = [=, schedule = plan.job.schedule, &plan, &trajectory](const RowSink& sink) {
        const double stretch = 1e5 * schedule.dt;  // s, between reports
        // Times are written to 15 digits of the run's, so that 3 × 0.1 reads 0.3.
        const double parts = std::pow(10.0, 14 - std::floor(std::log10(schedule.t_max)));
        double reported = 0;
        std::vector<double> row;
        for (std::size_t index = 0; index < times.size(); ++index) {
            const double time = times[index];
            while (reported + stretch < time) {
                reported += stretch;
                trajectory.at(reported);
                control.report(reported / schedule.t_max);
            }
            if (index % 4096 == 4095) control.report(time / schedule.t_max);
            const Pose pose = trajectory.at(time);
            if (std::isnan(pose.energy)) throw failure_of(plan, time);
            row = {std::round(time * parts) / parts};
            for (const TraceColumn& column : columns) row.push_back(column.value(pose));
            sink(row);
        }
    };
    return {names, for_each_row};
}

double write_trace_csv(const TracePlan& plan, Trajectory& trajectory, const RowTimes& times, const TextSink& sink,
                       const Control& control) {
    const RowSource table = trace_table(plan, trajectory, times, control);
    const auto energy = static_cast<std::size_t>(
        std::ranges::find(table.names, plan.model->is_typed() && plan.model->keeps_energy ? "energy" : "energy_j") -
        table.names.begin());
    const double start_energy = trajectory.at(0).energy;
    double largest_change = 0;
    const auto watching_energy = [&](const RowSink& write) {
        table.for_each_row([&](std::span<const double> row) {
            if (energy < row.size()) largest_change = std::max(largest_change, std::fabs(row[energy] - start_energy));
            write(row);
        });
    };
    sink ? write_csv({table.names, watching_energy}, sink) : watching_energy([](std::span<const double>) {});
    return largest_change;
}

}  // namespace pendula
