#include "host/studio/resample.hpp"

#include <cmath>

#include "host/base/threads.hpp"
#include "host/picture/colour.hpp"

namespace pendula {
namespace {

// The source pixels that make up one of the frame's.
struct Taps {
    int first;
    std::vector<float> weights;
};

// A tent as wide as two pixels of whichever grid is coarser.
std::vector<Taps> taps_along(int frame_pixels, int source_pixels, double begin, double length) {
    const double scale = source_pixels / length;
    const double radius = std::max(scale, 1.0);
    std::vector<Taps> all;
    for (int pixel = 0; pixel < frame_pixels; ++pixel) {
        const double center = std::clamp((pixel + 0.5 - begin) * scale - 0.5, 0.0, source_pixels - 1.0);
        Taps& taps = all.emplace_back(Taps{std::max(0, static_cast<int>(std::floor(center - radius)) + 1), {}});
        float total = 0;
        for (int source = taps.first; source < std::min<double>(center + radius, source_pixels); ++source) {
            total += taps.weights.emplace_back(static_cast<float>(1 - std::fabs(source - center) / radius));
        }
        for (float& weight : taps.weights) weight /= total;
    }
    return all;
}

// Adds a weighted part of a picture's row to a row of light.
void add_row(const Image& image, int row, int first, float weight, std::vector<Light>& sums) {
    static const auto levels = [] {
        std::array<float, 256> table{};
        for (std::size_t code = 0; code < table.size(); ++code) table.at(code) = to_light(rgb(code)).b;
        return table;
    }();
    if (weight == 0) return;
    const Rgb* pixel = &image.at(first, row);
    for (Light& sum : sums) {
        sum = {sum.r + weight * levels[pixel->r], sum.g + weight * levels[pixel->g], sum.b + weight * levels[pixel->b]};
        ++pixel;
    }
}

}  // namespace

Image resampled(const std::vector<Exposure>& exposures, Size frame) {
    std::vector<std::vector<Taps>> across, down;
    for (const Exposure& exposure : exposures) {
        across.push_back(taps_along(frame.width, exposure.first->size.width, exposure.place.x, exposure.place.width));
        down.push_back(taps_along(frame.height, exposure.first->size.height, exposure.place.y, exposure.place.height));
    }

    Image result(frame);
    parallel_for(frame.height, 16, [&](int row) {
        std::vector<Light> lights(frame.width);
        for (std::size_t index = 0; index < exposures.size(); ++index) {
            const auto& [first, second, share, place, weight] = exposures[index];
            const int left = across[index].front().first;
            std::vector<Light> line(across[index].back().first + across[index].back().weights.size() - left);
            int source_row = down[index][row].first;
            for (const float tap : down[index][row].weights) {
                add_row(*first, source_row, left, static_cast<float>(tap * weight * (1 - share)), line);
                add_row(*second, source_row++, left, static_cast<float>(tap * weight * share), line);
            }
            for (int col = 0; col < frame.width; ++col) {
                const Light* source = &line[across[index][col].first - left];
                Light& sum = lights[col];
                for (const float tap : across[index][col].weights) {
                    sum = {sum.r + tap * source->r, sum.g + tap * source->g, sum.b + tap * source->b};
                    ++source;
                }
            }
        }
        std::ranges::transform(lights, &result.at(0, row), to_rgb);
    });
    return result;
}

}  // namespace pendula
