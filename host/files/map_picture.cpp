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

void write_map(const Image& map, const Draft& plan, const ColourScale& colours, RareStatuses seen,
               const ByteSink& sink) {
    PngEncoder encoder(picture_size(plan));
    plan.picture.is_figure ? encoder.add(map_figure(map, plan, colours, seen)) : encoder.add(map);
    encoder.write(sink, to_toml(plan.recipe), plan.picture.dpi);
}

double memory_to_write_map(const Draft& plan) {
    const double held_whole = plan.window.size().pixels() + (plan.picture.is_figure ? picture_size(plan).pixels() : 0);
    return held_whole * sizeof(Rgb) + png_encoding_bytes(picture_size(plan));
}

MapPicture::MapPicture(const Draft& plan) : colours_(plan) {
    if (plan.picture.is_figure) {
        map_ = Image(plan.window.size());
    } else {
        encoder_.emplace(plan.window.size());
    }
}

double MapPicture::memory_needed(const Draft& plan) {
    return plan.picture.is_figure ? memory_to_write_map(plan) : png_encoding_bytes(plan.window.size());
}

void MapPicture::add(const Tile& tile) {
    if (!encoder_) return colours_.paint(tile, map_);
    encoder_->add(tile.rect, [&](int row, std::span<Rgb> pixels) { colours_.paint_row(tile, row, pixels); });
}

void MapPicture::write(const Draft& plan, RareStatuses seen, const ByteSink& sink) const {
    if (!encoder_) return write_map(map_, plan, colours_, seen, sink);
    encoder_->write(sink, to_toml(plan.recipe), plan.picture.dpi);
}

}  // namespace pendula
