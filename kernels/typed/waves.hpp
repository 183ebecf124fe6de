// Takes the trigonometry out of formulas. An angle that appears only in sines and cosines of whole multiples is carried
// as a direction, as a built-in model's arm is; and so is the phase of a drive.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/typed/equations.hpp"

namespace pendula {

// The phases are numbered on from the variables.
inline constexpr int most_phases = 4, most_directions = most_variables + most_phases;

// Its terms belong to the present graph.
class Waves {
  public:
    using Multiples = std::array<int, most_directions>;

    // Wave i's cosine and sine are the inputs `first_input` + 2i and the next.
    static constexpr int first_input = time_input + 1;

    explicit Waves(std::uint32_t turning) : turning_(turning) {}

    // The same formulas, with inputs in place of those sines and cosines.
    Tape rewritten(const Tape& formulas);

    std::vector<Multiples> multiples;  // of each wave
    Terms frequencies;                 // of each phase, in rad/s

  private:
    struct Sum;
    friend Sum apply(Op op, const Sum& a, const Sum& b, const Sum& c);

    Term wave(Op op, const Sum& argument);

    std::uint32_t turning_;
};

// Those of the angles that a whole turn provably leaves the formulas the same in.
std::uint32_t periodic_angles(const Tape& formulas, std::uint32_t angles);

}  // namespace pendula
