#include "viewer/event_log.hpp"

#include "host/base/error.hpp"
#include "host/base/text.hpp"

namespace pendula::viewer {

EventLog::EventLog(const std::string& path) : file_(path, std::ios::app) {
    if (!file_) throw InputError("--log cannot write {}", in_quotes(path));
}

// Times are those of the system's monotonic clock, so that another process can compare them with its own.
void EventLog::note(const std::string& topic, const std::string& state) {
    if (std::exchange(states_[topic], state) == state) return;
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    file_ << fmt::format("{:.4f} {} {}\n", now.count(), topic, state);
}

void EventLog::frame_drawn(const App& app, double seconds) {
    const Explorer& explorer = app.explorer;
    const auto box_text = [](Box box) {
        return fmt::format("{:.0f} {:.0f} {:.0f} {:.0f}", box.x, box.y, box.width, box.height);
    };
    const PicturePtr picture = explorer.map.current();
    constexpr std::array sharpness{"coarse", "sharp", "smooth"};
    const Scene* scene = explorer.playback.scene();

    note("map", box_text(app.map_box));
    note("stage", box_text(app.stage_box));
    const std::string view = view_key(explorer.recipe());
    if (states_["view"] != view) states_.erase("picture");
    note("view", view);
    note("picture", picture ? sharpness.at(static_cast<int>(picture->sharpness)) : "none");
    note("selected", explorer.recipe().text("select"));
    note("orbit", explorer.recipe().text("orbit"));
    note("value", explorer.playback.outcome() ? fmt::format("{}", explorer.playback.outcome()->values[0]) : "none");
    note("clock", fmt::format("{} {:.4f}", explorer.playback.is_playing ? "playing" : "paused",
                              scene != nullptr ? scene->time : 0));
    note("section", app.explorer.shows_section && explorer.section.drawing() ? "shown" : "none");
    note("notice", explorer.notice.seconds_left > 0 ? explorer.notice.text : "none");
    note("input", app.window.has_waiting_input() ? "waiting" : "none");
    note("frame", fmt::format("{:.6f}", seconds));
    file_.flush();
}

}  // namespace pendula::viewer
