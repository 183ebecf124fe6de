#include "host/picture/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/base/text.hpp"

namespace pendula {
namespace {

// Its first two variables; or its only one, over time.
Drawing drawing_of(const System& system) {
    Drawing drawing = system.drawing;
    if (drawing.kinds.empty()) {
        const Graph graph;
        const bool has_one = system.variables.size() == 1;
        drawing = {.kinds = {PointKind::body},
                   .places = Tape({variable_term(has_one ? time_input : 0), variable_term(has_one ? 0 : 1)}),
                   .titles = {has_one ? "t" : system.variables[0].name, system.variables[has_one ? 0 : 1].name}};
    }
    for (std::string& title : drawing.titles) {
        if (const Declared* variable = find_named(system.variables, title))
            title = with_unit(variable->symbol, variable->is_angle ? "rad" : variable->unit);
    }
    return drawing;
}

}  // namespace

Sketch::Sketch(const TracePlan& plan) : drawing(drawing_of(*plan.model->system)), places_(drawing.places, plan.setup) {}

Point Sketch::place(const Pose& pose, int point) const {
    const std::span<const double> all = places_(pose.variables, pose.time);
    return {all[2 * point], all[2 * point + 1]};
}

std::array<Scale, 2> Sketch::scales_around(std::span<const Pose> poses) const {
    std::array<std::vector<double>, 2> values;
    for (const Pose& pose : poses) {
        if (std::isnan(pose.energy)) break;
        for (std::size_t i = 0; const double value : places_(pose.variables, pose.time))
            values.at(i++ % 2).push_back(value);
    }
    std::array scales{Scale{is_orbit() ? drawing.titles[0] : "x"}.around(values[0]),
                      Scale{is_orbit() ? drawing.titles[1] : "y"}.around(values[1])};
    if (is_orbit()) return scales;

    const double half = 0.54 * std::max(scales[0].high - scales[0].low, scales[1].high - scales[1].low);
    for (Scale& scale : scales)
        scale = {scale.title, std::midpoint(scale.low, scale.high) - half, std::midpoint(scale.low, scale.high) + half};
    return scales;
}

}  // namespace pendula
