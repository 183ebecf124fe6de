// The selected pendulum, and the clock that it is shown by.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "host/picture/scene.hpp"
#include "viewer/state/background.hpp"

namespace pendula::viewer {

struct Selection {
    std::shared_ptr<Scene> scene;
    std::optional<Outcome> outcome;  // of the map's measure
    int request = 0;
};

class Playback {
  public:
    using Planner = std::function<TracePlan(const Control&)>;

    explicit Playback(const Wake& wake) : builder_(wake) {}

    // Starts another pendulum from time 0. `settings` gives its company.
    void select(Planner planner, const Recipe& settings);

    // Changes its company, and keeps the time.
    void restage(const Recipe& settings);

    // Moves the clock on by this much real time.
    void update(double seconds);

    void toggle_pause();
    void seek(double seconds);
    void step(int steps);  // of the integrator; pauses
    void change_speed(double factor);

    const Scene* scene() const { return selection_.scene.get(); }
    std::optional<Outcome> outcome() const { return selection_.outcome; }
    bool needs_frames() const {
        return scene() != nullptr && (is_playing || time != scene()->time) && selection_.request == requests_;
    }
    bool is_busy() const { return builder_.is_busy(); }
    std::optional<std::string> take_error() { return builder_.take_error(); }

    bool is_playing = false;
    double time = 0;  // s; the scene follows, at once unless the jump is long
    double speed = 1;

  private:
    Planner planner_;
    int requests_ = 0;
    Selection selection_;
    Background<Selection> builder_;
};

}  // namespace pendula::viewer
