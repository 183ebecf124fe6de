// A trace in words and as a table.
#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/motion/mechanics.hpp"
#include "host/motion/methods.hpp"
#include "host/motion/trace.hpp"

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
    if (!model.keeps_energy) return columns;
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
    if (outcome.status == Status::cannot_flip) return "cannot flip";
    if (outcome.status == Status::not_by_t_max) return fmt::format("no {} by {:g} s", measure.name, job.schedule.t_max);
    const auto with_its_unit = [&](const Channel& channel, double value) {
        value = channel.shown(value);
        const std::string number = digits > 0                        ? rounded_text(value, digits)
                                   : job.precision == Precision::f32 ? fmt::format("{}", static_cast<float>(value))
                                                                     : fmt::format("{}", value);
        return fmt::format("{}{}{}", number, channel.unit.empty() || channel.is_cyclic() ? "" : " ", channel.unit);
    };
    std::vector<std::string> values;
    for (const Channel& channel : channels_of(model, measure))
        values.push_back(with_its_unit(channel, outcome.values.at(values.size())));
    return fmt::format("{} {}", measure.wording, join(values, ", "));
}

std::string steps_text(const TracePlan& plan) {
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

double write_trace_csv(const TracePlan& plan, Trajectory& trajectory, const RowTimes& times, const TextSink& sink,
                       const Control& control) {
    const Schedule& schedule = plan.job.schedule;
    const double start_energy = trajectory.at(0).energy;
    double largest_change = 0;

    const std::vector<TraceColumn> columns = trace_columns(*plan.model, plan.setup);
    std::string text = "t_s," + join(names_of(columns), ",") + "\n";
    const double stretch = 1e5 * schedule.dt;  // s, between reports
    double reported = 0;
    for (std::size_t row = 0; row < times.size(); ++row) {
        while (reported + stretch < times[row]) {
            reported += stretch;
            trajectory.at(reported);
            control.report(reported / schedule.t_max);
        }
        const Pose pose = trajectory.at(times[row]);
        if (std::isnan(pose.energy)) {
            throw std::runtime_error(fmt::format("the integration failed before t = {:g} s; a dt of {:g} s is too long",
                                                 times[row], schedule.dt));
        }
        largest_change = std::max(largest_change, std::fabs(pose.energy - start_energy));
        fmt::format_to(std::back_inserter(text), FMT_COMPILE("{:.15g}"), times[row]);
        for (const TraceColumn& column : columns)
            fmt::format_to(std::back_inserter(text), FMT_COMPILE(",{}"), column.value(pose));
        text += '\n';
        if (text.size() > 1 << 20) {
            sink(text);
            text.clear();
            control.report(times[row] / schedule.t_max);
        }
    }
    sink(text);
    return largest_change;
}

}  // namespace pendula
