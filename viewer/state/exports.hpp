// Writes files in the background, in turn. A request is never dropped for a newer one, and what is already
// computed does not wait for a long export.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>

#include "host/analysis/section.hpp"
#include "host/output_file.hpp"
#include "viewer/state/map_view.hpp"
#include "viewer/state/playback.hpp"

namespace pendula::viewer {

class Exports {
  public:
    Exports(EngineChoice choice, const Wake& wake)
        : choice_(std::move(choice)), quick_{.writer = Writer(wake)}, slow_{.writer = Writer(wake)} {}

    // The view as it is on screen, under a new name in the working folder.
    void save_view(const Recipe& recipe, const MapView& view);

    // The recipe at any size, in the colours on screen. Throws `InputError` at once for a bad size or path.
    void export_map(const Recipe& recipe, const MapView& view, const std::filesystem::path& path,
                    OutputFile::IfExists if_exists);

    void save_section(std::shared_ptr<const Section> section, const Recipe& recipe);
    void export_trajectory(const TracePlan& plan);

    // Starts the next file, and returns the paths of those finished.
    std::vector<std::string> update();

    void cancel();
    bool is_busy() const { return quick_.is_busy() || slow_.is_busy(); }
    double progress() const { return (slow_.is_busy() ? slow_ : quick_).writer.progress(); }
    std::optional<std::string> take_error();

  private:
    using Writer = Background<std::string>;

    struct Queue {
        std::deque<Writer::Task> waiting;
        Writer writer;

        bool is_busy() const { return !waiting.empty() || writer.is_busy(); }
    };

    EngineChoice choice_;
    Queue quick_, slow_;
};

}  // namespace pendula::viewer
