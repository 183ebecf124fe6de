// Plots of a pendulum's motion, for the viewer and for figures.
#pragma once

#include "host/picture/plot.hpp"
#include "host/picture/scene.hpp"

namespace pendula {

struct MotionPlots {
    Canvas& canvas;
    const Theme& theme;
    const TracePlan& plan;
    const History& past;
    Scale time;
    bool is_compact;

    void over_time(Box box) const;  // the variables and the drift, one plot above another
    void angles(Box box) const;     // or, of a system without any, its variables
    void variables(Box box, bool of_angles) const;
    void phase_plane(Box box) const;
    void energy_change(Box box, double start_energy) const;
    void separation_from(Box box, const History& twin) const;
    void tip_path(Box box) const;
};

}  // namespace pendula
