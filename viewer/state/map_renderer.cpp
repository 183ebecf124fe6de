#include "viewer/state/map_renderer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/base/stopwatch.hpp"
#include "host/cli/spelling.hpp"
#include "host/recipe/identity.hpp"
#include "host/tune/planner.hpp"
#include "host/tune/survey.hpp"

namespace pendula::viewer {
namespace {

constexpr int glimpse_side = 20;  // pixels

// Where the old picture's pixels lie in the plan's, if they are the very same pendulums under the very same steps.
std::optional<Rect> reusable_part(const Plan& plan, int samples, const PicturePtr& old) {
    if (!old || old->tile.samples != samples || plan.shared_prefix || old->plan->shared_prefix) return std::nullopt;
    const Plan& other = *old->plan;
    if (physics_key(plan.recipe) != physics_key(other.recipe) ||
        plan.recipe.text("span") != other.recipe.text("span") || plan.window.size() != other.window.size() ||
        plan.numerics() != other.numerics() || plan.job.schedule.t_max != other.job.schedule.t_max) {
        return std::nullopt;
    }
    const Box place = placement(other.window, plan.window);
    if (std::fabs(place.x) >= place.width - 0.5 || std::fabs(place.y) >= place.height - 0.5) return std::nullopt;
    if (std::fabs(std::remainder(place.x, 1)) + std::fabs(std::remainder(place.y, 1)) > 1e-9) return std::nullopt;
    return Rect{static_cast<int>(std::lround(place.x)), static_cast<int>(std::lround(place.y)), old->tile.rect.width,
                old->tile.rect.height};
}

// A small change of range would only make the colours flicker.
bool is_similar(ValueRange a, ValueRange b, bool is_log) {
    const auto scaled = [is_log](double value) { return is_log ? std::log(value) : value; };
    return std::fabs(scaled(a.low) - scaled(b.low)) + std::fabs(scaled(a.high) - scaled(b.high)) <
           0.2 * (scaled(a.high) - scaled(a.low));
}

}  // namespace

std::string physics_key(const Recipe& recipe) {
    MapIdentity identity = identity_of(recipe);
    for (const char* name : {"center", "span", "size", "t-max"}) identity.erase(name);
    return fmt::format("{}", identity);
}

std::string view_key(const Recipe& recipe) {
    const void* system = recipe.model().system;  // two files may have one name
    return fmt::format("{} {} ", recipe.text("measure"), system) +
           cli::options_of(recipe.only([](const Parameter& each) {
               return each.shapes_values() || each.name == "samples" || each.name == "channel";
           }));
}

Tile MapRenderer::compute(const Plan& plan, int samples, const PicturePtr& old, const Control& control) {
    const auto [width, height] = plan.window.size();
    Tile result{whole(plan), samples, Field(format_of(plan.job), {width * samples, height * samples})};
    std::vector<Rect> missing{result.rect};
    if (const std::optional<Rect> kept = reusable_part(plan, samples, old)) {
        paste(old->tile.values, result.values, kept->col * samples, kept->row * samples);
        const int cols = std::abs(kept->col), rows = std::abs(kept->row);
        missing = {{0, kept->row > 0 ? 0 : height - rows, width, rows},
                   {kept->col > 0 ? 0 : width - cols, std::max(kept->row, 0), cols, height - rows}};
    }
    for (const Rect& rect : missing) {
        if (rect.width > 0 && rect.height > 0)
            render(plan, *engine_, rect, samples, pasting_into(result.values), control);
    }
    return result;
}

PicturePtr MapRenderer::preview(const Recipe& recipe, const Control& control) {
    const auto draft = std::make_shared<const Draft>(draft_plan(recipe));
    if (!last_plan_ || physics_key(last_plan_->recipe) != physics_key(recipe) ||
        last_plan_->picture.channel != draft->picture.channel)
        return nullptr;
    const Box place = placement(draft->window, last_plan_->window);
    const auto [width, height] = last_plan_->window.size();
    const Box known{-0.25 * width, -0.25 * height, 1.5 * width, 1.5 * height};
    const bool is_known = !last_plan_->shared_prefix || (known.holds(place.at(0, 0)) && known.holds(place.at(1, 1)));
    if (!is_known || place.width < width / 1000.0) return nullptr;

    const int side = draft->wants_prefix() ? 32 : glimpse_side;
    Window coarse = draft->window.at_size({side, side});
    coarse.x.portion = coarse.y.portion = {};
    Tile tile{{0, 0, side, side}, 1, Field(format_of(last_plan_->job), coarse.size())};
    Starts starts = coarse.starts(draft->setup, tile.rect);
    for (double& position : starts.column(slot::across, Along::x))
        position = last_plan_->window.x.prefix_position(place.at((1 + position) / 2, 0).x, width);
    for (double& position : starts.column(slot::up, Along::y))
        position = last_plan_->window.y.prefix_position(place.at(0, (1 - position) / 2).y, height);
    engine_->run(last_plan_->job, starts.source(last_plan_->prefix()), tile.values, control);
    return std::make_shared<const Picture>(
        Picture{draft, nullptr, view_key(recipe), last_range_, Sharpness::coarse, false, std::move(tile)});
}

PicturePtr MapRenderer::glimpse(const Recipe& recipe, const Plan& guess, const Control& control) {
    Tile tile = compute(guess.at_size({glimpse_side, glimpse_side}), 1, nullptr, control);
    const ValueRange range = fitting_range(guess, tile.values);
    return std::make_shared<const Picture>(Picture{std::make_shared<const Draft>(guess), nullptr, view_key(recipe),
                                                   range, Sharpness::coarse, false, std::move(tile)});
}

void MapRenderer::render_view(const Recipe& recipe, const Control& control,
                              const std::function<void(PicturePtr)>& publish) {
    const PicturePtr early = preview(recipe, control);
    if (early) publish(early);
    const Planner planner(recipe, control.part(0, 0.3));
    if (!early) publish(glimpse(recipe, planner.first_guess(), control));
    const auto plan = std::make_shared<const Plan>(planner.finished(control.part(0.3, 0.7)));
    const int samples = std::min(plan->picture.samples, most_screen_samples);
    const bool is_pan = reusable_part(*plan, 1, sharp_).has_value();
    ValueRange range;
    const auto show = [&](Tile tile, Sharpness sharpness) {
        const bool is_final = sharpness != Sharpness::coarse && tile.samples == samples;
        const RenderStats counts = count_pixels(tile, *plan);
        auto picture = std::make_shared<const Picture>(
            Picture{plan, plan, view_key(recipe), range, sharpness, is_final, std::move(tile), counts});
        publish(picture);
        return picture;
    };

    const Stopwatch stopwatch;
    Tile survey = compute(survey_plan(*plan), 1, nullptr, control);
    double coarse_pixels = survey.values.size.pixels();
    const double pixel_seconds = stopwatch.seconds() / coarse_pixels;
    range = fitting_range(*plan, survey.values);
    if (is_pan && sharp_->draft->picture.channel == plan->picture.channel &&
        is_similar(sharp_->fitting_range, range, plan->shown_channel().is_log()))
        range = sharp_->fitting_range;
    if (recipe.is_auto("range") && plan->picture.range) range = *plan->picture.range;
    last_plan_ = plan;
    last_range_ = range;
    show(std::move(survey), Sharpness::coarse);

    // The slower the map, the more pictures come between.
    const auto [width, height] = plan->window.size();
    for (const int block : {6, 3}) {
        const Plan coarse = plan->at_size({(width + block - 1) / block, (height + block - 1) / block});
        const double pixels = coarse.window.size().pixels();
        if (is_pan || pixels < 2 * coarse_pixels || pixel_seconds * pixels * 9 < 0.12) continue;
        show(compute(coarse, 1, nullptr, control), Sharpness::coarse);
        coarse_pixels = pixels;
    }

    sharp_ = show(compute(*plan, 1, sharp_, control), Sharpness::sharp);
    if (samples > 1) smooth_ = show(compute(*plan, samples, smooth_, control), Sharpness::smooth);
}

}  // namespace pendula::viewer
