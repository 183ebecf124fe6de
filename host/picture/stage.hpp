// Draws a scene to scale: flat for a planar model, and through an orbiting camera for one in 3-D.
#pragma once

#include <vector>

#include "host/picture/canvas.hpp"
#include "host/picture/scene.hpp"

namespace pendula {

// Added to the camera's own slow orbit, in radians.
struct Camera {
    double yaw = 0, pitch = 0;
};

class Stage {
  public:
    Stage(const Scene& scene, Box box, Camera camera = {});

    void draw(Canvas& canvas, const Theme& theme) const;

    // Where an arm of a pose begins and ends on the canvas.
    Spot root(const Pose& pose, int arm) const;
    Spot tip(const Pose& pose, int arm) const;  // or a point of a typed system's drawing

  private:
    struct Projected {
        Spot spot;
        double depth;  // towards the viewer, in metres
    };

    Projected view(Point point) const;
    Spot project(Point point, int arm = 0) const;
    double bob_radius(int arm) const;
    Ink fan_ink(std::size_t member) const;

    void draw_grid(Canvas& canvas, const Theme& theme) const;
    void draw_floor(Canvas& canvas, const Theme& theme) const;
    void draw_trail(Canvas& canvas, const Theme& theme, const History& past, int arm, Rgb newest, Rgb oldest) const;
    void draw_spring(Canvas& canvas, const Theme& theme, Spot from, Spot to) const;
    void draw_pendulum(Canvas& canvas, const Theme& theme, const Pose& pose, Rgb inner, Rgb outer) const;

    // These are in stage_typed.cpp.
    Spot sketched(Point point) const;
    void draw_sketch(Canvas& canvas, const Theme& theme, const Pose& pose, std::optional<Rgb> tint) const;
    void draw_typed(Canvas& canvas, const Theme& theme) const;

    const Scene* scene_;
    const ModelEntry* model_;
    const Setup* setup_;
    Box box_;
    double extent_ = 0;           // m from the middle to anything drawn
    std::vector<double> shifts_;  // m from the middle to the pivot of each arm
    double scale_ = 0;            // pixels a metre
    double yaw_ = 0, pitch_ = 0;
};

}  // namespace pendula
