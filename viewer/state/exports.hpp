// Writes files in the background, one after another. A request is never dropped for a newer one.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>

#include "host/output_file.hpp"
#include "viewer/state/map_view.hpp"
#include "viewer/state/playback.hpp"

namespace pendula::viewer {

class Exports {
  public:
    Exports(EngineChoice choice, const Wake& wake) : choice_(std::move(choice)), writer_(wake) {}

    // The view as it is on screen, under a new name in the working folder.
    void save_view(const Recipe& recipe, const MapView& view);

    // The recipe at any size, in the colours on screen. Throws `InputError` at once for a bad size or path.
    void export_map(const Recipe& recipe, const MapView& view, const std::filesystem::path& path,
                    OutputFile::IfExists if_exists);

    void export_trajectory(const TracePlan& plan);

    // Starts the next file, and returns the paths of those finished.
    std::vector<std::string> update();

    void cancel();
    bool is_busy() const { return !queue_.empty() || writer_.is_busy(); }
    double progress() const { return writer_.progress(); }
    std::optional<std::string> take_error() { return writer_.take_error(); }

  private:
    EngineChoice choice_;
    std::deque<Background<std::string>::Task> queue_;
    Background<std::string> writer_;
};

}  // namespace pendula::viewer
