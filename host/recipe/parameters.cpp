#include "host/recipe/parameters.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <ranges>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/recipe/palettes.hpp"
#include "host/system/catalog.hpp"
#include "host/system/system.hpp"
#include "host/system/typed_models.hpp"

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
        choice("model", "Model", pendulum, "point", model_names(), "a system's .toml file, or one of `pendula models`"),
        choice("measure", "Measure", measure, "flip", names_of(measures()), "what each pixel shows"),
        choice("flip", "Flipping arm", measure, "either", {"either", "inner", "outer"}, "flip: the arm that is watched; of a typed system, an angle's name"),
        choice("event", "Event", measure, "any", {"any"}, "event: the name of the one that is watched, or"),
        choice("invariant", "Invariant", measure, "first", {"first"}, "energy-error: the name of a typed system's, or"),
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

// Sorts the rows, and lets the axes name the quantities among them.
std::vector<Parameter> finished(std::vector<Parameter> table) {
    std::ranges::stable_sort(table, {}, &Parameter::group);
    std::vector<std::string>& spellings = std::ranges::find(table, Kind::axes, &Parameter::kind)->axis_spellings;
    for (const Parameter& each : table) {
        if (each.is_quantity()) spellings.emplace_back(each.plain_name());
        if (each.axis.log_center > 0) spellings.push_back(spellings.back() + ":log");
    }
    return table;
}

struct TypedSchema {
    explicit TypedSchema(const ModelEntry& model) : rows(fixed_rows()) {
        const System& system = *model.system;
        for (int slot = 0; const Declared& each : system.variables) {
            add_quantity(each, Group::start, slot);
            if (each.is_angle && ignores_whole_turns(system, slot)) quantities.back().angle_form = AngleForm::reduced;
            ++slot;
        }
        for (int index = 0; const Declared& each : system.parameters)
            add_quantity(each, Group::pendulum, parameter_slot(index++));

        const std::vector<std::string> variables = names_of(system.variables);
        const std::vector<std::string> angles = names_of(system.variables | std::views::filter(&Declared::is_angle));
        const auto offer = [&](std::string_view name, std::string_view usual, const std::vector<std::string>& others) {
            row(name).default_text = usual;
            row(name).choices = {std::string(usual)};
            std::ranges::remove_copy(others, std::back_inserter(row(name).choices), usual);
        };
        offer("model", model.name, model_names());
        offer("flip", "either", angles);
        offer("event", "any", system.event_names);
        offer("invariant", "first", with_zeros(model, ~0ULL).invariants);
        offer("tangent", "all", variables);
        offer("channel", system.variables[0].name, variables);
        offer("twin", "none", variables);
        row("measure").default_text = model.usual_measure().name;
        row("t-max").default_text = system.t_max;
        row("offset").unit = "";

        // Without angles, twins are so far apart in the variables' own unit.
        for (const auto& [name, usual] : {std::pair{"perturb", "0.001"}, {"threshold", "1"}}) {
            if (angles.empty())
                row(name) = {name, row(name).symbol, "", Group::measure, Kind::number, usual, tiny,
                             huge, row(name).help};
        }

        const std::string first = angles.size() > 1 ? angles[0] : variables[0];
        const std::string_view second =
            angles.size() > 1 ? angles[1] : quantities.at(quantities.size() > 1 ? 1 : 0).plain_name();
        row("axes").default_text =
            texts.emplace_back(system.axes.empty() ? fmt::format("{},{}", first, second) : system.axes);
        rows.append_range(quantities);
        rows = finished(rows);
    }

    Parameter& row(std::string_view name) { return *std::ranges::find(rows, name, &Parameter::name); }

    void add_quantity(const Declared& each, Group group, int slot) {
        const bool is_taken = find_named(rows, each.name) != nullptr;
        const double most = each.is_angle ? 1e12 : widest_typed_value;
        quantities.push_back({texts.emplace_back(fmt::format("{}{}", is_taken ? own_prefix : "", each.name)),
                              each.symbol,
                              each.unit,
                              group,
                              each.is_angle ? Kind::angle : Kind::number,
                              each.default_text,
                              -most,
                              most,
                              each.name,
                              {},
                              each.axis,
                              slot,
                              AngleForm::whole});
    }

    std::deque<std::string> texts;  // that the rows refer to
    std::vector<Parameter> rows, quantities;
};

const TypedSchema& typed_schema(const ModelEntry& model) {
    static std::mutex mutex;
    static auto& schemas = *new std::map<const System*, TypedSchema>;  // they last as long as the systems
    const std::scoped_lock lock(mutex);
    return schemas.try_emplace(model.system, model).first->second;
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
    return finished(table);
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

const std::vector<Parameter>& schema_of(const ModelEntry& model) {
    return model.is_typed() ? typed_schema(model).rows : parameters();
}

const Parameter* find_quantity(const ModelEntry& model, std::string_view name) {
    const auto found = std::ranges::find(quantities_of(model), name, &Parameter::plain_name);
    return found == quantities_of(model).end() ? nullptr : &*found;
}

const std::vector<Parameter>& quantities_of(const ModelEntry& model) {
    if (model.is_typed()) return typed_schema(model).quantities;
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
    if (row.name == "invariant" && !model.is_typed()) return false;
    const auto is_own = [&](const auto& entry) { return lists(entry.settings, row.name); };
    if (std::ranges::any_of(measures(), is_own)) return is_own(measure);
    return is_own(model) || std::ranges::none_of(models(), is_own);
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
