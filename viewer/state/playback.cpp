#include "viewer/state/playback.hpp"

#include <algorithm>
#include <cmath>

namespace pendula::viewer {

void Playback::select(Planner planner, const Recipe& settings) {
    planner_ = std::move(planner);
    time = 0;
    restage(settings);
}

void Playback::restage(const Recipe& settings) {
    builder_.submit([planner = planner_, settings, request = ++requests_](const Control& control, const auto& publish) {
        const TracePlan plan = planner(control);
        const auto scene = std::make_shared<Scene>(plan, settings, control);
        publish({scene, std::nullopt, request});
        publish({scene, plan.outcome(control), request});
    });
}

void Playback::update(double seconds) {
    constexpr double steps_a_frame = 3e5;  // about 10 ms
    const Scene* earlier = scene();
    for (Selection& selection : builder_.take(std::chrono::milliseconds(scene() == nullptr ? 0 : 1)))
        selection_ = std::move(selection);
    if (scene() == nullptr || selection_.request != requests_) return;  // the clock waits for the newest

    if (is_playing && scene() == earlier && time == scene()->time) time += speed * seconds;
    if (time >= scene()->t_max()) {
        time = scene()->t_max();
        is_playing = false;
    }
    if (time != scene()->time) selection_.scene->go_to(time, steps_a_frame);
}

void Playback::toggle_pause() {
    is_playing = !is_playing;
    if (is_playing && scene() != nullptr && time >= scene()->t_max()) time = 0;
}

void Playback::seek(double seconds) {
    if (scene() != nullptr) time = std::clamp(seconds, 0.0, scene()->t_max());
}

void Playback::step(int steps) {
    is_playing = false;
    if (scene() == nullptr) return;
    const double dt = scene()->plan.job.schedule.dt;
    seek((std::round(time / dt) + steps) * dt);
}

void Playback::change_speed(double factor) {
    speed = std::clamp(speed * factor, 1.0 / 64, 64.0);
}

}  // namespace pendula::viewer
