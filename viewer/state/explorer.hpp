// All that the viewer knows and does, without a window. A command that cannot be done leaves a notice and changes
// nothing.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "host/picture/canvas.hpp"
#include "viewer/state/exports.hpp"
#include "viewer/state/map_view.hpp"
#include "viewer/state/model_switch.hpp"
#include "viewer/state/playback.hpp"
#include "viewer/state/section_view.hpp"
#include "viewer/state/warnings.hpp"

namespace pendula::viewer {

struct Notice {
    std::string text;
    bool is_error = false;
    double seconds_left = 0;
};

// A message, with its settings named as the controls are.
std::string in_viewers_words(std::string message);

class Explorer {
  public:
    using Print = std::function<void(const std::string& line)>;

    // Throws `InputError` when the recipe cannot be shown. `print` takes the lines meant for stdout.
    Explorer(const Recipe& recipe, const EngineChoice& choice, const Wake& wake, Print print);

    // Throws as the constructor would.
    static void check(const Recipe& recipe);

    // Call once a frame, with the real time since the last call.
    void update(double seconds);

    // The view, at the pane's size.
    const Recipe& recipe() const { return recipe_; }
    const Draft& draft() const { return draft_; }

    // That makes the map or the section, whichever is shown.
    std::string command() const;

    // As the controls show it: for an axis, the selected pendulum's value.
    std::string setting(const Parameter& parameter) const;

    // The selected point, in pixels of the map; nothing while the pendulum comes from the section.
    std::optional<Spot> marker() const;

    // The orbit that is shown, as shares of the section's width and height, if it lies on that.
    std::optional<Spot> orbit_marker() const;

    void resize(Size pane);
    void change(std::string_view name, std::string_view text);
    void next_measure();
    void next_palette();
    void load(const Recipe& recipe);

    void open(std::vector<std::filesystem::path> files);

    // The files to step through, of which the first is already shown. `overrides` go on top of each.
    void list_files(std::vector<std::filesystem::path> files, const Recipe& overrides);
    void turn_page(int pages);

    // Moves within one gesture share an entry in the history.
    void begin_gesture() { remember(place_); }
    void zoom(Spot fixed, double factor);
    void zoom_to(Box box);
    void pan(int right, int down);
    void home();
    void travel(int steps);  // through the history
    bool can_travel(int steps) const { return !(steps < 0 ? earlier_ : later_).empty(); }

    void click(Pixel pixel);
    void drag_arm(int arm, double degrees);
    void show_orbit(const Coordinates& start);

    void save();  // the map or the section, whichever is shown
    bool export_section(std::string_view width, const std::filesystem::path& path);
    bool export_map(std::initializer_list<std::pair<std::string_view, std::string_view>> changes,
                    const std::filesystem::path& path);
    void export_trajectory();

    void tell(const std::string& text, bool is_error = false);

    // Before the members whose threads post to it, so that it outlives them.
    Warnings warnings;

    MapView map;
    Playback playback;
    SectionView section;
    Exports exports;
    Notice notice;
    bool shows_section = false;                 // in place of the map
    std::optional<std::string> export_failure;  // the latest

  private:
    struct Place {
        Recipe asked;  // as it was given; the view is this, fitted to the pane
        bool follows_depth = true;
        std::optional<ValueRange> colours;  // an automatic range, kept whatever the pane's size

        // With the t_max that its depth calls for, unless the user has fixed one.
        Recipe timed(Recipe view) const;
    };

    static Place place_of(Recipe recipe);

    // False, after a notice, if it throws.
    bool attempt(const std::function<void()>& command);

    void remember(const Place& place);
    void adopt(Place place, Size pane);
    void move_to(const Recipe& view) { adopt({view, place_.follows_depth}, recipe_.size()); }
    Place with_changes(const Recipe& changes, const Recipe& base) const;
    void select(const Recipe& view);
    void show_as_saved(const Recipe& recipe);
    void switch_model(std::string_view name);
    void queue_section(std::string_view width, const std::filesystem::path& path, OutputFile::IfExists if_exists);
    void print_trace(const std::string& start, const Recipe& recipe, const std::string& end);

    // Moves a setting on to the next of its choices that can be shown; false if there is none.
    bool next_choice(std::string_view name);

    Print print_;
    Place place_;
    Recipe recipe_;
    Draft draft_;
    std::vector<Place> earlier_, later_;
    ModelSwitch model_switch_;

    std::vector<std::filesystem::path> files_;
    Recipe overrides_;
    int page_ = 0;
};

}  // namespace pendula::viewer
