#include "host/recipe/parameters.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/recipe/palettes.hpp"
#include "host/system/catalog.hpp"

namespace pendula {
namespace {

Parameter choice(std::string_view name, std::string_view symbol, Group group, std::string_view default_text,
                 std::vector<std::string> choices, std::string_view help) {
    return {name, symbol, "", group, Kind::choice, default_text, 0, 0, help, std::move(choices)};
}

Parameter row_of(const Quantity& each) {
    return {each.name, each.symbol, each.unit, Group::pendulum, Kind::number, each.default_text, each.least,
            huge,      each.help,   {},        each.axis,       each.slot};
}

Parameter row_of(const Variable& each, int slot) {
    if (each.is_angle)
        return {each.name, each.symbol, "°",       Group::start, Kind::angle, "0",
                -1e12,     1e12,        each.help, {},           {0, 360},    slot};
    return {each.name, each.symbol, "rad/s",   Group::start, Kind::number, "0",
            -huge,     huge,        each.help, {},           {0, 20},      slot};
}

// The names of the start values of all models.
std::vector<std::string> variable_names(std::vector<std::string> names = {}) {
    for (const ModelEntry& model : models()) {
        for (const Variable& each : model.variables) {
            if (!std::ranges::contains(names, each.name)) names.push_back(each.name);
        }
    }
    return names;
}

std::vector<Parameter> fixed_rows() {
    using enum Group;
    std::vector<std::string> tangents = variable_names();
    tangents.emplace_back("all");
    // clang-format off
    return {
        choice("model", "Model", pendulum, "point", names_of(models()), "kind of pendulum"),
        choice("measure", "Measure", measure, "flip", names_of(measures()), "what each pixel shows"),
        choice("flip", "Flipping arm", measure, "either", {"either", "inner", "outer"}, "flip: the arm that is watched"),
        choice("tangent", "Tangent", measure, "",
               tangents,
               "lyapunov: the start value that is changed [theta1; spherical: all]"),
        {"transient", "Transient", "s", measure, Kind::time, "0", 0, huge, "lyapunov: a first stretch to leave out"},
        {"perturb", "Perturb", "°", measure, Kind::angle, "0.05", 1e-10, 180,
         "divergence: how much further in theta1 the twin starts"},
        {"threshold", "Threshold", "°", measure, Kind::angle, "30", 1e-10, 180,
         "divergence: the gap between two arms that counts as parted"},

        {"axes", "Axes", "", window, Kind::axes, "", 0, 0,
         "what varies across and up the map; m2:log gives a log scale [theta1,theta2; single: theta1,omega1]"},
        {"center", "Centre", "", window, Kind::pair, "auto", -huge, huge, "middle of the window; auto is 0,0 for angles"},
        {"span", "Span", "", window, Kind::widths, "auto", tiny, huge,
         "width of the window, or width and height (decades on a log scale); auto is 360° on the longer side"},
        {"size", "Size", "pixels", window, Kind::size, "1024", 1, 1e6,
         "width and height; on top of another recipe, N keeps the shape"},

        {"t-max", "t max", "s", numerics, Kind::time, "", tiny, huge,
         "how long each pendulum runs; 1000tau means 1000 √(l1/g)"},
        {"dt", "dt", "s", numerics, Kind::time, "auto", tiny, huge, "RK4 step"},
        choice("precision", "Precision", numerics, "auto", {"auto", "f32", "f64"}, "floating-point format"),
        choice("shortcuts", "Shortcuts", numerics, "all", {"all", "skip", "mirror", "none"},
               "skip starts too weak to flip, and mirror a symmetric window"),

        choice("channel", "Channel", picture, "theta1", variable_names(), "state: the variable that a picture shows"),
        choice("palette", "Palette", picture, "", names_of(palettes()), "colours"),
        {"range", "Range", "", picture, Kind::pair, "auto", -huge, huge,
         "values at the two ends of the palette; high before low reverses it"},
        {"samples", "Samples", "", picture, Kind::whole, "1", 1, 16, "antialiasing: N × N pendulums a pixel"},
        choice("figure", "Figure", picture, "off", {"off", "on"}, "add axes, a colour bar and the parameters around the map"),
        {"dpi", "Density", "dpi", picture, Kind::number, "auto", 1, 1e5, "print density stored in the PNG; auto stores none"},

        {"select", "Selected", "", scene, Kind::pair, "auto", -huge, huge,
         "a point of the map, whose pendulum is shown; auto selects none"},
        {"orbit", "Orbit", "", scene, Kind::orbit, "auto", -huge, huge,
         "theta2, omega1 and omega2 of an orbit of the section, which is shown instead; auto shows none"},
        choice("twin", "Twin", scene, "none", variable_names({"none"}),
               "add a second pendulum that differs in this start value"),
        {"fan", "Fan", "", scene, Kind::whole, "0", 0, 1000, "add this many neighbours, spread evenly up to the offset"},
        {"offset", "Offset", "°, rad/s", scene, Kind::number, "0.05", -1e3, 1e3,
         "how far the twin or the last neighbour starts from the pendulum"},
        {"trail", "Trail", "s", scene, Kind::number, "3", 0, 1000, "length of the tip's fading trail"},
        choice("small-angle", "Small angle", scene, "off", {"off", "on"}, "single: show the small-angle solution too"),
    };
    // clang-format on
}

std::vector<Parameter> make_table() {
    std::vector<Parameter> table = fixed_rows();
    for (const ModelEntry& model : models()) {
        for (const Parameter& row : quantities_of(model)) {
            const Parameter* known = find_named(table, row.name);
            if (known == nullptr) {
                table.emplace_back(row).slot = slot::none;
            } else if (!known->is_quantity() || known->least != row.least || known->unit != row.unit) {
                throw std::logic_error(
                    fmt::format("the {} model gives the name {} another meaning", model.name, row.name));
            }
        }
    }
    std::ranges::stable_sort(table, {}, &Parameter::group);
    return table;
}

}  // namespace

std::string_view group_title(Group group) {
    constexpr std::array titles{"Pendulum", "Start", "Measure", "Window", "Numerics", "Picture", "Scene"};
    return titles.at(static_cast<std::size_t>(group));
}

const std::vector<Parameter>& parameters() {
    static const std::vector<Parameter> table = make_table();
    return table;
}

const std::vector<Parameter>& quantities_of(const ModelEntry& model) {
    static const auto of_each_model = [] {
        std::vector<std::vector<Parameter>> lists;
        for (const ModelEntry& each : models()) {
            std::vector<Parameter>& rows = lists.emplace_back();
            for (const Variable& variable : each.variables) rows.push_back(row_of(variable, std::ssize(rows)));
            for (const Quantity& quantity : each.parameters) rows.push_back(row_of(quantity));
        }
        return lists;
    }();
    return of_each_model.at(&model - models().data());
}

bool applies(const Parameter& row, const ModelEntry& model, const MeasureEntry& measure) {
    if (row.is_quantity()) return find_named(quantities_of(model), row.name) != nullptr;
    const auto is_own = [&](const auto& entry) { return lists(entry.settings, row.name); };
    if (std::ranges::any_of(measures(), is_own)) return is_own(measure);
    return is_own(model) || std::ranges::none_of(models(), is_own);
}

std::vector<std::string> axis_spellings() {
    std::vector<std::string> spellings;
    for (const Parameter& each : parameters()) {
        if (each.is_quantity()) spellings.emplace_back(each.name);
        if (each.axis.log_center > 0) spellings.push_back(spellings.back() + ":log");
    }
    return spellings;
}

std::string standard_name(std::string_view typed) {
    return replaced(lowercase(trimmed(typed)), "_", "-");
}

const Parameter* find_parameter(std::string_view name) {
    return find_named(parameters(), standard_name(name));
}

const Parameter& parameter(std::string_view name) {
    if (const Parameter* found = find_parameter(name)) return *found;
    throw InputError("there is no setting {}{}", in_quotes(name), suggestion(name, names_of(parameters())));
}

}  // namespace pendula
