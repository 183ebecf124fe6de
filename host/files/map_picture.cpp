#include "host/files/map_picture.hpp"

#include "host/picture/figure.hpp"
#include "host/recipe/toml.hpp"

namespace pendula {
namespace {

Size picture_size(const Draft& plan) {
    return plan.picture.is_figure ? figure_size(plan.window.size()) : plan.window.size();
}

}  // namespace

void check_picture_size(const Draft& plan) {
    check_png_size(plan.window.size());
    check_png_size(picture_size(plan));
}

std::string encode_map(const Image& map, const Draft& plan, const ColourScale& colours, bool has_failures) {
    const double dpi = plan.picture.dpi;
    if (!plan.picture.is_figure) return encode_png(map, to_toml(plan.recipe), dpi);
    return encode_png(map_figure(map, plan, colours, has_failures), to_toml(plan.recipe), dpi);
}

MapPicture::MapPicture(const Draft& plan)
    : colours_(plan), map_(plan.picture.is_figure ? plan.window.size() : Size{}), encoder_(picture_size(plan)) {}

double MapPicture::memory_needed(const Draft& plan) {
    const double held_whole = plan.picture.is_figure ? plan.window.size().pixels() + picture_size(plan).pixels() : 0;
    return held_whole * sizeof(Rgb) + png_encoding_bytes(picture_size(plan));
}

void MapPicture::add(const Tile& tile) {
    if (!map_.cells.empty()) return colours_.paint(tile, map_);
    encoder_.add(tile.rect, [&](int row, std::span<Rgb> pixels) { colours_.paint_row(tile, row, pixels); });
}

void MapPicture::write(const Draft& plan, bool has_failures, const std::function<void(std::string_view)>& sink) {
    if (!map_.cells.empty()) encoder_.add(map_figure(map_, plan, colours_, has_failures));
    encoder_.write(sink, to_toml(plan.recipe), plan.picture.dpi);
}

}  // namespace pendula
