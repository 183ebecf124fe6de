#include <cmath>

#include "host/base/error.hpp"
#include "host/base/stopwatch.hpp"
#include "host/base/text.hpp"
#include "host/cli/arguments.hpp"
#include "host/cli/program.hpp"
#include "host/cli/report.hpp"
#include "host/files/load_recipe.hpp"
#include "viewer/event_log.hpp"

namespace pendula::viewer {
namespace {

cli::Usage usage() {
    return {"pendula-view [FILE...] [OPTIONS]",
            "Explore a map, and click a pixel to watch its pendulum. F1 lists the keys.\n"
            "Each click prints the command that traces that pendulum.",
            cli::with_engine_options(
                {{"FILE...", "FILE", "PNGs that Pendula wrote, or TOML recipes; or the name of a measure"},
                 cli::from_option,
                 cli::preset_option,
                 {"--window", "WxH", "the window's size [1280x800]"},
                 {"--scale", "N", "magnify the interface, as for a projector [1]"},
                 {"--full-screen", "", "start in full screen"},
                 {"--log", "FILE", "append a timed line for each frame and each change, for benchmarks"}}),
            [](const Parameter&) { return true; },
            "Examples:\n  pendula-view\n  pendula-view --preset twins\n  pendula-view slide1.png slide2.png --scale "
            "1.5 --full-screen\n"};
}

// Draws only while something moves, and leaves the cores to the map while that is being computed.
void wait_for_next_frame(App& app, const Stopwatch& since_frame, int& frames_owed) {
    const Explorer& explorer = app.explorer;
    const bool is_computing = explorer.map.is_busy() || explorer.exports.is_busy() || explorer.section.is_busy();
    double timeout = 3600;
    if (explorer.notice.seconds_left > 0) timeout = explorer.notice.seconds_left;
    if (ImGui::GetIO().WantTextInput) timeout = 0.4;  // the caret blinks
    if (is_computing) timeout = 0.2;
    if (explorer.playback.needs_frames() || frames_owed > 0)
        timeout = (is_computing ? 1.0 / 25 : 1.0 / 62) - since_frame.seconds();

    frames_owed = app.window.wait(timeout) ? 2 : std::max(0, frames_owed - 1);  // ImGui settles a frame after input
}

// Files that are being written keep the window open and alive, so that their progress shows.
void run_frames(App& app, std::optional<EventLog>& log) {
    Explorer& explorer = app.explorer;
    Stopwatch since_frame;
    for (int frames_owed = 2; !app.window.is_closing() || explorer.exports.is_busy();) {
        const double elapsed = std::exchange(since_frame, {}).seconds();
        if (const double em = std::round(16 * app.window.display_scale() * app.magnification); em != app.theme.em) {
            app.theme = dark_theme(em);
            apply_style(app.theme);
        }
        if (app.window.is_closing()) {
            explorer.tell("Closing once the files are written; Ctrl+E can stop that");
        } else {
            explorer.export_failure.reset();
        }
        explorer.update(elapsed);
        if (app.window.size().pixels() > 0) {
            app.window.begin_frame();
            draw_frame(app);
            app.window.end_frame(app.theme.background);
            if (log) log->frame_drawn(app, since_frame.seconds());
        }
        if (!app.window.is_closing() || explorer.exports.is_busy()) wait_for_next_frame(app, since_frame, frames_owed);
    }
    explorer.update(0);
    if (explorer.export_failure) throw Error("{}", *explorer.export_failure);
}

void run(const std::vector<std::string>& words) {
    if (std::ranges::any_of(words, cli::asks_for_help)) return cli::print(cli::help_text(usage()));
    if (words == std::vector<std::string>{"--version"}) return cli::print("pendula-view " PENDULA_VERSION "\n");

    cli::Arguments arguments(usage(), words);
    std::vector<std::filesystem::path> files;
    for (const std::string& word : arguments.all("FILE...")) {
        find_named(measures(), word) != nullptr ? arguments.changes.set("measure", word)
                                                : void(files.emplace_back(word));
    }
    if (!files.empty() && (arguments.has("--from") || arguments.has("--preset"))) {
        throw InputError("files, --from and --preset are all starting points; give only one kind");
    }
    for (const std::filesystem::path& file : files) load_recipe(file);  // a bad slide should not wait for the lecture
    const Recipe recipe = files.empty() ? arguments.recipe() : load_recipe(files[0]).overridden_by(arguments.changes);

    const Parameter window_rule{"window", "", "", Group::window, Kind::size, "1280x800", 300, 16384, ""};
    const Size size = Recipe{{"size", arguments.checked(window_rule).value_or("1280x800")}}.size();
    const double magnification = arguments.number("--scale", 1, 0.5, 4);
    Explorer::check(recipe);
    std::optional<EventLog> log;
    if (const std::optional<std::string> path = arguments.last("--log")) log.emplace(*path);

    AppWindow window(size);
    window.set_full_screen(arguments.has("--full-screen"));
    Explorer explorer(recipe, arguments.engine_choice(), AppWindow::wake, [](const std::string& line) {
        std::puts(line.c_str());
        std::fflush(stdout);
    });
    explorer.list_files(files, arguments.changes);
    App app{.window = window, .explorer = explorer, .magnification = magnification};
    run_frames(app, log);
}

}  // namespace
}  // namespace pendula::viewer

int main(int argc, char** argv) {
    return pendula::cli::run_program("pendula-view", [&] { pendula::viewer::run({argv + 1, argv + argc}); });
}
