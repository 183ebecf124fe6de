// The way from one map to another: a zoom at a steady rate, and a sweep of whatever parameters differ.
#pragma once

#include <array>
#include <vector>

#include "host/plan.hpp"

namespace pendula {

// Progress along it runs from 0 to 1.
class Journey {
  public:
    // Both must have the same size. Throws `InputError` when they differ in something that cannot change gradually.
    Journey(const Recipe& from, const Recipe& to);

    Recipe at(double progress) const;

    // A map that holds every view between two points, with pixels as fine as the finest of them.
    Recipe covering(double first, double last) const;

    bool is_sweep() const { return !swept_.empty(); }

    // The number of stages in which the view neither doubles in scale nor moves by half its width.
    int stages() const;

    // Surveys the colour range at `stages` + 1 evenly spaced points, and smooths it. The ends keep their own.
    void survey(int stages, Engine& engine, const Control& control);
    ValueRange range_at(double progress) const;

  private:
    // In decades on a log axis.
    struct Reach {
        Precise center, span;
    };

    Reach reach_at(std::size_t axis, double progress) const;
    Recipe with_window(Recipe recipe, const std::array<Reach, 2>& reaches) const;

    Plan from_, to_;
    std::vector<const Parameter*> swept_;
    std::vector<ValueRange> ranges_;  // in logarithms, on a log scale
    bool is_log_;
};

}  // namespace pendula
