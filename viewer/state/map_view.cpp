#include "viewer/state/map_view.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace pendula::viewer {
namespace {

// In units of the horizontal axis.
double pitch_of(const PicturePtr& picture) {
    return picture->draft->window.x.span.to_double() / picture->tile.values.size.width;
}

Painting painted(const Recipe& recipe, const std::vector<PicturePtr>& pictures, const PicturePtr& newest,
                 const Painting& last) {
    // The colour settings may already be those of another measure, whose pictures are still to come.
    Draft plan = *newest->draft;
    if (physics_key(recipe) == physics_key(plan.recipe) && recipe.text("channel") == plan.recipe.text("channel"))
        plan.recipe = recipe;
    plan.picture = picture_of(plan.recipe);
    const ValueRange range = plan.picture.range.value_or(newest->fitting_range);
    Painting painting{
        {},
        newest,
        fmt::format("{} {} {} {}", plan.picture.channel, plan.picture.palette->name, range.low, range.high),
        std::make_shared<ColourScale>(plan, range)};
    for (const PicturePtr& picture : pictures) {
        const auto old = std::ranges::find(last.layers, picture, &Layer::picture);
        if (old != last.layers.end() && last.style == painting.style) {
            painting.layers.push_back(*old);
            continue;
        }
        auto image = std::make_shared<Image>(Size{picture->tile.rect.width, picture->tile.rect.height});
        painting.colours->paint(picture->tile, *image);
        painting.layers.push_back({picture, image});
    }
    return painting;
}

EngineChoice interactive(EngineChoice choice) {
    choice.is_interactive = true;
    return choice;
}

}  // namespace

MapView::MapView(const EngineChoice& choice, const Wake& wake)
    : engine_(open_engine(interactive(choice))), renderer_(*engine_.engine), computer_(wake), painter_(wake) {}

void MapView::show(const Recipe& recipe) {
    recipe_ = recipe;
    if (const std::string view = view_key(recipe); view != view_) {
        view_ = view;
        computer_.submit([this, recipe](const Control& control, const auto& publish) {
            renderer_.render_view(recipe, control, publish);
        });
    }
    const std::string style = recipe.text("palette") + " " + recipe.text("range");
    if (std::exchange(style_, style) != style && newest_) repaint();
}

void MapView::repaint() {
    painter_.submit([recipe = recipe_, pictures = pictures_, newest = newest_, last = painting_](
                        const Control&, const auto& publish) { publish(painted(recipe, pictures, newest, last)); });
}

void MapView::update() {
    const std::vector<PicturePtr> arrivals = computer_.take();
    for (const PicturePtr& picture : arrivals) {
        // Keep the finest of the old pictures while it is the better one.
        const bool is_bettered = pictures_.empty() || picture->sharpness != Sharpness::coarse ||
                                 pitch_of(pictures_.back()) >= pitch_of(picture) * 0.99 ||
                                 physics_key(pictures_.back()->draft->recipe) != physics_key(picture->draft->recipe);
        pictures_ = is_bettered ? std::vector{picture} : std::vector{picture, pictures_.back()};
        newest_ = picture;
        if (picture->tile.samples == 1) centers_ = picture;
    }
    if (!arrivals.empty()) repaint();

    // A small picture is painted in time for this very frame.
    for (Painting& painting : painter_.take(std::chrono::milliseconds(arrivals.empty() ? 0 : 6)))
        painting_ = std::move(painting);
}

PicturePtr MapView::current() const {
    return painting_.newest && painting_.newest->view == view_ ? painting_.newest : nullptr;
}

std::optional<Outcome> MapView::outcome_at(Pixel pixel) const {
    if (!centers_ || centers_->view != view_) return std::nullopt;
    const Field& values = centers_->tile.values;
    const Size size = centers_->draft->window.size();
    if (pixel.col < 0 || pixel.row < 0 || pixel.col >= size.width || pixel.row >= size.height) return std::nullopt;
    return values.at(pixel.col * values.size.width / size.width, pixel.row * values.size.height / size.height);
}

}  // namespace pendula::viewer
