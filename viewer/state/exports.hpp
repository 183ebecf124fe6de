// Writes files in the background, in turn. A request is never dropped for a newer one, and what is already
// computed does not wait for a long export.
#pragma once

#include <deque>
#include <filesystem>
#include <optional>
#include <string>

#include "host/base/output_file.hpp"
#include "viewer/state/map_view.hpp"
#include "viewer/state/playback.hpp"
#include "viewer/state/section_view.hpp"

namespace pendula::viewer {

class Exports {
  public:
    Exports(EngineChoice choice, const Wake& wake)
        : choice_(std::move(choice)), quick_{.writer = Writer(wake)}, slow_{.writer = Writer(wake)} {}

    // The view as it is on screen, under a new name in the working folder. It waits for the view's own last picture,
    // and computes one only if the view moves on before that has come.
    void save_view(const Recipe& recipe) { unsaved_views_.push_back(recipe); }

    // The recipe at any size, in the colours on screen. Throws `InputError` at once for a bad size or path.
    void export_map(const Recipe& recipe, const MapView& view, const std::filesystem::path& path,
                    OutputFile::IfExists if_exists);

    // As a .png figure or a .csv table. Throws `InputError` at once for a bad path.
    void export_section(const SectionView::Drawing& drawing, const Recipe& recipe, int width,
                        const std::filesystem::path& path, OutputFile::IfExists if_exists);

    void export_trajectory(const TracePlan& plan);

    // Starts the next file, and returns the paths of those finished.
    std::vector<std::string> update(const MapView& view);

    void cancel();
    bool is_busy() const { return !unsaved_views_.empty() || quick_.is_busy() || slow_.is_busy(); }
    double progress(const MapView& view) const;
    std::optional<std::string> take_error();

  private:
    using Writer = Background<std::string>;

    struct Queue {
        std::deque<Writer::Task> waiting;
        Writer writer;

        bool is_busy() const { return !waiting.empty() || writer.is_busy(); }
    };

    // False while the view is still computing it.
    bool start_saving(const Recipe& recipe, const MapView& view);

    // In the colours of `on_screen`, if that is not null.
    void queue_map(const Recipe& recipe, const PicturePtr& on_screen, const std::filesystem::path& path,
                   OutputFile::IfExists if_exists);

    EngineChoice choice_;
    std::vector<Recipe> unsaved_views_;
    Queue quick_, slow_;
};

}  // namespace pendula::viewer
