// Computes a view as a series of ever better pictures.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "host/render/render.hpp"

namespace pendula::viewer {

inline constexpr int most_screen_samples = 4;  // along a pixel's side; a picture keeps them all

enum class Sharpness : std::uint8_t { coarse, sharp, smooth };

struct Picture {
    std::shared_ptr<const Draft> draft;  // at the view's size, whatever the picture's
    std::shared_ptr<const Plan> plan;    // the same; null for a picture from before the pilot has run
    std::string view;                    // the `view_key` of its recipe
    ValueRange fitting_range;            // of colours, when the recipe leaves that open
    Sharpness sharpness;
    bool is_final;
    Tile tile;
    RenderStats counts;
};

using PicturePtr = std::shared_ptr<const Picture>;

// Equal for recipes whose maps hold the same values, wherever their windows lie.
std::string physics_key(const Recipe& recipe);

// Equal for recipes whose pictures show the same values.
std::string view_key(const Recipe& recipe);

// For one thread. It remembers its last pictures, so that a pan computes only what is new.
class MapRenderer {
  public:
    explicit MapRenderer(Engine& engine) : engine_(&engine) {}

    void render_view(const Recipe& recipe, const Control& control, const std::function<void(PicturePtr)>& publish);

  private:
    // Something to show while a view is planned. The first is under the last view's plan, and null if that will not do.
    PicturePtr preview(const Recipe& recipe, const Control& control);
    PicturePtr glimpse(const Recipe& recipe, const Plan& guess, const Control& control);

    // `old` may supply some of the pixels.
    Tile compute(const Plan& plan, int samples, const PicturePtr& old, const Control& control);

    Engine* engine_;
    PicturePtr sharp_, smooth_;
    std::shared_ptr<const Plan> last_plan_;
    ValueRange last_range_;
};

}  // namespace pendula::viewer
