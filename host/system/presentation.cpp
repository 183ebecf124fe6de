#include "host/system/presentation.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/number.hpp"
#include "host/system/catalog.hpp"

namespace pendula {
namespace {

using Entry = SystemFile::Entry;

SystemFile::Entries pair_in(const SystemFile& file, const Entry& entry, std::string_view example) {
    SystemFile::Entries items = file.items_of(&entry);
    if (items.size() != 2) file.refuse(entry.place, "two values are needed here, as in {}", example);
    return items;
}

double number_in(const SystemFile& file, const Entry& item, bool is_positive) {
    const std::optional<TypedNumber> number = TypedNumber::parse(item.name);
    if (!number || !number->unit.empty() || std::fabs(number->value()) > huge ||
        (is_positive && number->value() < tiny))
        file.refuse(item.place, "a {}number of at most 1e30 is needed here", is_positive ? "positive " : "");
    return number->value();
}

std::string label_in(const SystemFile& file, const Entry& entry) {
    std::string text = file.text_of(*entry.value);
    if (in_quotes(text) != "'" + text + "'") file.refuse(entry.place, "a label is one short line of text");
    return text;
}

void read_window(const SystemFile& file, const SystemFile::Entries& map, System& system) {
    const Entry *axes = find_named(map, "axes"), *center = find_named(map, "center"), *span = find_named(map, "span");
    if (const Entry* given = center != nullptr ? center : span; given != nullptr && axes == nullptr)
        file.refuse(given->place, "{} needs axes beside it", given->name);
    if (axes == nullptr) return;

    const SystemFile::Entries names = pair_in(file, *axes, R"(["x", "v"])");
    if (names[0].name == names[1].name) file.refuse(names[1].place, "the two axes must differ");
    system.axes = names[0].name + "," + names[1].name;
    for (std::size_t i = 0; i < 2; ++i) {
        AxisDefault& axis = declared_by(file, names[i], system).axis;
        if (center != nullptr) axis.center = number_in(file, pair_in(file, *center, "[0, 0]")[i], false);
        if (span != nullptr) axis.span = number_in(file, pair_in(file, *span, "[360, 8]")[i], true);
    }
}

}  // namespace

Declared& declared_by(const SystemFile& file, const Entry& entry, System& system) {
    std::vector<std::string> names;
    for (std::vector<Declared>* list : {&system.variables, &system.parameters}) {
        for (Declared& each : *list) {
            if (names.emplace_back(each.name) == entry.name) return each;
        }
    }
    file.refuse(entry.place, "{} is no variable or parameter{}", in_quotes(entry.name), suggestion(entry.name, names));
}

Drawing read_drawing(const SystemFile& file, Scope& scope) {
    constexpr std::size_t most_points = 100, most_links = 200;
    // The first four are in the order of `PointKind`.
    const std::vector<std::string> keys{"fixed", "joints", "blocks", "bodies", "rods", "springs"};
    const SystemFile::Entries parts = file.entries_of(file.top("draw"), keys);
    Drawing drawing;
    std::vector<std::string> names;
    Terms places;
    for (const PointKind kind : {PointKind::fixed, PointKind::joint, PointKind::block, PointKind::body}) {
        for (const Entry& point : file.entries_of(find_named(parts, keys[std::to_underlying(kind)]))) {
            if (std::ranges::contains(names, point.name))
                file.refuse(point.place, "there is already a point {}", in_quotes(point.name));
            if (names.size() == most_points) file.refuse(point.place, "a drawing has at most {} points", most_points);
            if (!point.value->is_array()) file.refuse(point.place, R"toml(a point is its x and y, as in ["x", 0])toml");
            names.push_back(point.name);
            drawing.kinds.push_back(kind);
            for (const Entry& coordinate : pair_in(file, point, R"(["x", 0])")) {
                places.push_back(file.formula(*coordinate.value, scope));
                drawing.titles.push_back(coordinate.name);
            }
        }
    }
    drawing.places = Tape(places);
    if (drawing.kinds != std::vector{PointKind::body}) drawing.titles.clear();

    const auto index_of = [&](const Entry& end) {
        const auto found = std::ranges::find(names, end.name);
        if (found == names.end())
            file.refuse(end.place, "the drawing has no point {}{}", in_quotes(end.name), suggestion(end.name, names));
        return static_cast<int>(found - names.begin());
    };
    for (const auto& [key, links] : {std::pair{"rods", &drawing.rods}, {"springs", &drawing.springs}}) {
        for (const Entry& link : file.items_of(find_named(parts, key))) {
            if (links->size() == most_links) file.refuse(link.place, "a drawing has at most {} {}", most_links, key);
            const SystemFile::Entries ends = pair_in(file, link, R"([["pivot", "bob"]])");
            const int from = index_of(ends[0]);
            links->emplace_back(from, index_of(ends[1]));
        }
    }
    return drawing;
}

void read_map_defaults(const SystemFile& file, System& system) {
    const SystemFile::Entries map =
        file.entries_of(file.top("map"), {"measure", "axes", "center", "span", "t_max", "labels", "units"});
    read_window(file, map, system);
    if (const Entry* t_max = find_named(map, "t_max"))
        system.t_max = fmt::format("{}", number_in(file, {file.text_of(*t_max->value), t_max->place}, true));
    if (const Entry* measure = find_named(map, "measure")) {
        system.measure = lowercase(trimmed(file.text_of(*measure->value)));
        const std::vector<std::string> names = names_of(measures());
        if (!std::ranges::contains(names, system.measure))
            file.refuse(measure->place, "the measure must be {}", alternatives(names));
    }
    for (const Entry& each : file.entries_of(find_named(map, "labels")))
        declared_by(file, each, system).symbol = label_in(file, each);
    for (const Entry& each : file.entries_of(find_named(map, "units"))) {
        Declared& quantity = declared_by(file, each, system);
        if (quantity.is_angle) file.refuse(each.place, "an angle is shown in degrees, and takes no unit");
        quantity.unit = label_in(file, each);
    }
}

}  // namespace pendula
