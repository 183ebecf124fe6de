// The chaotic share of many energy surfaces: over a list of energies, for each value of a swept parameter.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/motion/fraction.hpp"
#include "host/motion/table.hpp"

namespace pendula {

// On each surface.
inline const Parameter study_starts{"starts", "", "", Group::numerics, Kind::whole, "1000", 1, 1e6, ""};

inline bool is_of_a_study(const Parameter& each) {
    return each.group == Group::pendulum || (each.group == Group::numerics && each.name != "shortcuts");
}

struct Study {
    struct Sweep {
        const Parameter* swept = nullptr;  // null for none
        std::vector<double> values{0};
    };
    static bool can_sweep(const Parameter& each) { return each.group == Group::pendulum && each.is_quantity(); }

    struct Curve {
        double swept_value;
        std::vector<EnergySurface> surfaces;  // one for each energy
        std::vector<Fraction> fractions;      // likewise, after `run`
    };

    // Throws `InputError` when any of the surfaces cannot be measured.
    Study(Recipe pendulum, std::vector<double> joules, int starts_on_each, const Sweep& sweep);

    // Returns the number of steps taken.
    std::uint64_t run(Engine& engine, std::uint64_t seed, const Control& control = {});

    RowSource table() const;  // it refers to this study

    Recipe recipe;
    std::vector<double> energies;  // J above hanging rest
    int starts;
    const Parameter* swept;
    std::vector<Curve> curves;
    std::vector<std::string> warnings;
};

}  // namespace pendula
