// The Poincaré section at one energy: (θ2, p2) whenever the inner arm swings up through θ1 = 0. In these coordinates
// each point is one state, and the section keeps areas.
#pragma once

#include <optional>
#include <vector>

#include "host/motion/mechanics.hpp"
#include "host/motion/trace.hpp"

namespace pendula {

inline constexpr int default_orbits = 128;

// The options of a section, as its command and its figure's recipe give them.
inline const Parameter section_energy{"energy", "", "J", Group::numerics, Kind::number, "", 1e-60, 1e60, ""};
inline const Parameter section_orbits{"orbits", "", "", Group::numerics, Kind::whole, "128", 1, 1e5, ""};
inline const Parameter section_t_max{"t-max", "", "s", Group::numerics, Kind::time, "3000tau", 1e-30, 1e30, ""};

inline bool is_of_a_section(const Parameter& each) {
    return (each.group == Group::pendulum && each.name != "damping") || each.name == "t-max" || each.name == "dt";
}

class Section {
  public:
    // Spreads the orbits' starts evenly over the section. `energy` is in joules above hanging rest.
    // Throws `InputError` when the recipe's pendulum has no section.
    Section(const Recipe& recipe, double energy, int orbits);

    void follow_orbits(const Control& control = {});

    // The state at a point; nothing where the energy does not reach.
    std::optional<Coordinates> start_at(double theta2_degrees, double p2) const;

    // Where a state with θ1 = 0 lies, as shares of the width and of the height; nothing if it has another energy.
    std::optional<Spot> place_of(const Coordinates& state) const;

    double energy() const { return energy_; }
    std::size_t point_count() const;
    RowSource table() const;  // it refers to this section

    // Calls visit(orbit, place) for each point.
    void for_each_point(const std::function<void(std::size_t orbit, Spot place)>& visit) const;

    ValueRange degrees, momenta;  // of θ2 and p2 (kg m²/s), with a margin
    Job job;
    std::vector<std::string> warnings;
    std::vector<std::vector<Passage>> passages;  // of each orbit

  private:
    // A new one for each use, so that several threads can read a section.
    Mechanics mechanics() const { return {*model_, setup_}; }
    Spot spot_of(const Mechanics& mechanics, const Coordinates& state) const;

    const ModelEntry* model_;
    Setup setup_;
    double energy_;
    std::vector<Setup> orbits_;
};

}  // namespace pendula
