// The way from one map to another: a zoom at a steady rate, and a sweep of whatever parameters differ.
#pragma once

#include <array>
#include <vector>

#include "host/plan/plan.hpp"
#include "kernels/interface/engine.hpp"

namespace pendula {

// The map at another size, with all of its window in view. Two angles keep the shape of their pixels; other axes
// stretch.
Recipe framed(const Recipe& map, Size frame);

// The whole of the map that this is a part of, widened to hold it where it lies outside.
Recipe whole_map_around(const Recipe& part);

// Progress along it runs from 0 to 1.
class Journey {
  public:
    // Both must have the same size. Throws `InputError` when they differ in something that cannot change gradually.
    Journey(const Recipe& from, const Recipe& to);

    Recipe at(double progress) const;

    // A map that holds every view between two points, with pixels as fine as the finest of them.
    Recipe covering(double first, double last) const;

    const std::vector<std::string>& warnings() const { return (to_.warnings.empty() ? from_ : to_).warnings; }
    bool is_sweep() const { return !swept_.empty(); }
    bool moves_window() const { return moves_window_; }

    // The number of stages, in each of which the view neither doubles in scale nor moves by half its width.
    int stages() const { return leg_stages_[0] + leg_stages_[1]; }

    // Surveys the colour range at `stages` + 1 evenly spaced points, and smooths it. The ends keep their own.
    void survey(int stages, Engine& engine, const Control& control);
    ValueRange range_at(double progress) const;

    // Into how many intervals a stretch must be cut for t_max and the colours to change only a little within each.
    // Before the survey, it allows for t_max alone.
    double intervals_between(double first, double last) const;

    // In decades on a log axis.
    struct Interval {
        Precise center, span;
    };

    using View = std::array<Interval, 2>;

  private:
    static int stages_between(const View& first, const View& last);
    Interval interval_at(std::size_t axis, double progress) const;

    Draft from_, to_;

    // When neither end holds the other's centre, the way leads through a view that holds both. Else that is the first
    // end.
    std::array<View, 3> waypoints_;
    std::array<int, 2> leg_stages_{};

    std::vector<const Parameter*> swept_;
    std::vector<ValueRange> ranges_;  // in logarithms, on a log scale
    bool is_log_;
    bool moves_window_ = false;
};

}  // namespace pendula
