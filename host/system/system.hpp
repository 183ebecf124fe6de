// A system as its file gives it. docs/systems.md describes the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "host/system/system_text.hpp"
#include "kernels/interface/info.hpp"
#include "kernels/typed/equations.hpp"

namespace pendula {

inline constexpr double widest_typed_value = 1e100;

// A variable or a parameter.
struct Declared {
    std::string name, symbol, unit;
    std::string default_text = "0";  // degrees for an angle
    bool is_angle = false;
    AxisDefault axis;
};

enum class PointKind : std::uint8_t { fixed, joint, block, body };

struct Drawing {
    std::vector<PointKind> kinds;  // of each point; none when there is no drawing
    Tape places;                   // each point's x and y
    std::vector<std::pair<int, int>> rods, springs;
    std::vector<std::string> titles;  // of the axes, for a lone body, which is shown as an orbit
};

struct System {
    // Throws `InputError`, with the place and a remedy. `name` stands for the file in messages.
    System(std::string name, std::string_view text);

    SystemText source;
    std::string description;
    std::vector<Declared> variables, parameters;
    std::vector<std::string> event_names, invariant_names;

    Formulas formulas;  // with only the invariants that the file declares
    Tape period;        // of the drive; it may have no output

    // What follows from a Lagrangian. lagrangian.hpp describes each.
    struct Mechanical {
        Tape energy, leaks, mass_rows, pushes, masses, pivots;
        Place place;
    };
    std::optional<Mechanical> mechanical;

    Drawing drawing;

    // The defaults of its maps. Each may be empty.
    std::string measure, axes, t_max;
};

constexpr int parameter_slot(int index) {
    return slot::first_free + index;
}

}  // namespace pendula
