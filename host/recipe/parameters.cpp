#include "host/recipe/parameters.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/recipe/palettes.hpp"
#include "host/system/catalog.hpp"

namespace pendula {
namespace {

// Wide enough for atoms and galaxies, narrow enough that the model's products fit a double.
constexpr double tiny = 1e-30;
constexpr double huge = 1e30;

Parameter choice(std::string_view name, std::string_view symbol, Group group, std::string_view default_text,
                 std::vector<std::string> choices, std::string_view help) {
    return {name, symbol, "", group, Kind::choice, default_text, 0, 0, help, std::move(choices)};
}

Parameter physical(std::string_view name, std::string_view symbol, std::string_view unit, double Setup::* member,
                   std::string_view default_text, double least, AxisDefault axis, std::string_view help) {
    return {name, symbol, unit, Group::pendulum, Kind::number, default_text, least,
            huge, help,   {},   member,          nullptr,      axis};
}

Parameter start_angle(std::string_view name, std::string_view symbol, double Setup::* cosine, double Setup::* sine,
                      std::string_view help) {
    return {name, symbol, "°", Group::start, Kind::angle, "0", -1e12, 1e12, help, {}, cosine, sine, {0, 360}};
}

Parameter start_rate(std::string_view name, std::string_view symbol, double Setup::* member, std::string_view help) {
    return {name, symbol, "rad/s", Group::start, Kind::number, "0", -huge, huge, help, {}, member, nullptr, {0, 20}};
}

std::vector<Parameter> make_table() {
    using enum Group;
    constexpr AxisDefault masses{2.6, 4.8, 1};
    constexpr AxisDefault lengths{1.6, 2.8, 1};
    constexpr AxisDefault centers_of_mass{0.55, 0.9, 0.5};
    constexpr AxisDefault inertias{0.26, 0.48, 0.1};
    // clang-format off
    return {
        choice("model", "Model", pendulum, "point", names_of(models()), "kind of pendulum"),
        physical("m1", "m₁", "kg", &Setup::m1, "1", tiny, masses, "mass of the inner arm"),
        physical("m2", "m₂", "kg", &Setup::m2, "1", tiny, masses, "mass of the outer arm"),
        physical("l1", "l₁", "m", &Setup::l1, "1", tiny, lengths, "length of the inner arm"),
        physical("l2", "l₂", "m", &Setup::l2, "1", tiny, lengths, "length of the outer arm; twice com2 by default when that and inertia2 are given"),
        physical("g", "g", "m/s²", &Setup::g, "9.81", 0, {10, 20, 10}, "gravity"),
        physical("damping", "Damping", "1/s", &Setup::damping, "0", 0, {0.5, 1, 0.1},
                 "c, which adds -c omega to each angular acceleration"),
        physical("stiffness", "Stiffness", "N/m", &Setup::stiffness, "0.5", 0, {10, 20, 1}, "spring: its constant k"),
        physical("com1", "com₁", "m", &Setup::com1, "auto", 0, centers_of_mass,
                 "compound: inner centre of mass, from its pivot; auto is l1/2"),
        physical("com2", "com₂", "m", &Setup::com2, "auto", tiny, centers_of_mass,
                 "compound: outer centre of mass, from its pivot; auto is l2/2"),
        physical("inertia1", "Inertia₁", "kg m²", &Setup::inertia1, "auto", 0, inertias,
                 "compound: inner inertia about its centre of mass; auto is m1 l1²/12"),
        physical("inertia2", "Inertia₂", "kg m²", &Setup::inertia2, "auto", 0, inertias,
                 "compound: outer inertia about its centre of mass; auto is m2 l2²/12"),

        start_angle("theta1", "θ₁", &Setup::cos1, &Setup::sin1, "inner angle from straight down, counter-clockwise"),
        start_angle("theta2", "θ₂", &Setup::cos2, &Setup::sin2, "outer angle from straight down, counter-clockwise"),
        start_rate("omega1", "ω₁", &Setup::omega1, "inner angular velocity"),
        start_rate("omega2", "ω₂", &Setup::omega2, "outer angular velocity"),
        start_angle("phi1", "φ₁", &Setup::cos_phi1, &Setup::sin_phi1, "spherical: inner angle out of the plane"),
        start_angle("phi2", "φ₂", &Setup::cos_phi2, &Setup::sin_phi2, "spherical: outer angle out of the plane"),
        start_rate("phidot1", "φ₁′", &Setup::phidot1, "spherical: rate of phi1"),
        start_rate("phidot2", "φ₂′", &Setup::phidot2, "spherical: rate of phi2"),

        choice("measure", "Measure", measure, "flip", names_of(measures()), "what each pixel shows"),
        choice("flip", "Flipping arm", measure, "either", {"either", "inner", "outer"}, "flip: the arm that is watched"),
        choice("tangent", "Tangent", measure, "",
               {"theta1", "theta2", "omega1", "omega2", "phi1", "phi2", "phidot1", "phidot2", "all"},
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
        choice("twin", "Twin", scene, "none", {"none", "theta1", "theta2", "omega1", "omega2", "phi1", "phi2"},
               "add a second pendulum that differs in this start value"),
        {"fan", "Fan", "", scene, Kind::whole, "0", 0, 1000, "add this many neighbours, spread evenly up to the offset"},
        {"offset", "Offset", "°, rad/s", scene, Kind::number, "0.05", -1e3, 1e3,
         "how far the twin or the last neighbour starts from the pendulum"},
        {"trail", "Trail", "s", scene, Kind::number, "3", 0, 1000, "length of the tip's fading trail"},
        choice("small-angle", "Small angle", scene, "off", {"off", "on"}, "single: show the small-angle solution too"),
    };
    // clang-format on
}

std::string standard_name(std::string_view name) {
    std::string standard = lowercase(trimmed(name));
    std::ranges::replace(standard, '_', '-');
    return standard;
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

std::vector<std::string> axis_spellings() {
    std::vector<std::string> spellings;
    for (const Parameter& each : parameters()) {
        if (each.can_be_axis()) spellings.emplace_back(each.name);
        if (each.axis.log_center > 0) spellings.push_back(spellings.back() + ":log");
    }
    return spellings;
}

const Parameter* find_parameter(std::string_view name) {
    return find_named(parameters(), standard_name(name));
}

const Parameter& parameter(std::string_view name) {
    if (const Parameter* found = find_parameter(name)) return *found;
    throw InputError("there is no setting {}{}", in_quotes(name), suggestion(name, names_of(parameters())));
}

}  // namespace pendula
