// The pictures that the map pane shows: the newest, and any older and finer one that still covers part of it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "host/picture/paint.hpp"
#include "host/render/engines/choice.hpp"
#include "viewer/state/background.hpp"
#include "viewer/state/map_renderer.hpp"

namespace pendula::viewer {

struct Layer {
    PicturePtr picture;
    std::shared_ptr<const Image> image;
};

struct Painting {
    std::vector<Layer> layers;  // coarsest first
    PicturePtr newest;
    std::string style;  // the settings that it was painted with
    std::shared_ptr<const ColourScale> colours;
};

class MapView {
  public:
    MapView(const EngineChoice& choice, const Wake& wake);

    // Computes or repaints as far as the recipe has changed.
    void show(const Recipe& recipe);

    // Takes in what the threads have finished.
    void update();

    const Painting& painting() const { return painting_; }

    // The newest painted picture, if it is of the recipe last shown.
    PicturePtr current() const;

    // At a pixel's centre, or under it while the picture is coarse.
    std::optional<Outcome> outcome_at(Pixel pixel) const;

    bool is_showing(const Recipe& recipe) const { return view_key(recipe) == view_; }
    bool is_busy() const { return computer_.is_busy() || painter_.is_busy(); }
    double progress() const { return computer_.progress(); }
    std::optional<std::string> take_error() { return computer_.take_error(); }
    const OpenEngine& engine() const { return engine_; }

  private:
    void repaint();

    OpenEngine engine_;
    MapRenderer renderer_;  // the computer's alone
    Recipe recipe_;
    std::string view_, style_;
    std::vector<PicturePtr> pictures_;  // coarsest first
    PicturePtr newest_, centers_;       // the second has one sample a pixel
    Painting painting_;
    Background<PicturePtr> computer_;
    Background<Painting> painter_;
};

}  // namespace pendula::viewer
