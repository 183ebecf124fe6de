#include "host/render/field.hpp"

#include <algorithm>
#include <ranges>
#include <type_traits>

#include "kernels/state/angles.hpp"

namespace pendula {
namespace {

// Copies a row of samples backwards, each of which is `words` words long.
template <class Word>
void copy_reversed(const std::byte* from, std::byte* to, std::size_t samples, std::size_t words) {
    const auto copy = [=](auto bytes) {
        for (std::size_t i = 0; i < samples; ++i) std::memcpy(to + i * bytes, from + (samples - 1 - i) * bytes, bytes);
    };
    // With a constant size the loop is vectorised.
    words == 1 ? copy(std::integral_constant<std::size_t, sizeof(Word)>()) : copy(words * sizeof(Word));
}

void copy_row_reversed(const Field& part, std::size_t from, Field& image, std::size_t to) {
    const ResultFormat format = part.format();
    const auto copy = format.precision == Precision::f32 ? copy_reversed<float> : copy_reversed<double>;
    copy(&part.value_bytes()[from * format.sample_bytes()], &image.value_bytes()[to * format.sample_bytes()],
         image.size.width, format.channels);
    std::ranges::reverse_copy(part.statuses().subspan(from, image.size.width), &image.statuses()[to]);
}

void negate(Field& field, int channel, bool is_angle) {
    const bool is_f32 = field.format().precision == Precision::f32;
    for (std::size_t i = 0; i < field.count(); ++i) {
        if (field.status(i) != Status::ok) continue;
        const double negated = -field.value(i, channel);
        field.set_value(i, channel,
                        is_f32 ? canonical(static_cast<float>(negated), is_angle) : canonical(negated, is_angle));
    }
}

}  // namespace

void paste(const Field& from, Field& to, int col, int row) {
    const Rect shared =
        intersection({col, row, from.size.width, from.size.height}, {0, 0, to.size.width, to.size.height});
    for (int y = shared.row; y < shared.row + shared.height && shared.width > 0; ++y)
        to.copy(to.index(shared.col, y), from, from.index(shared.col - col, y - row), shared.width);
}

Rect mirror_image(Rect rect, Mirror mirror, Size map) {
    return {mirror.x ? map.width - rect.col - rect.width : rect.col,
            mirror.y ? map.height - rect.row - rect.height : rect.row, rect.width, rect.height};
}

void mirror_image(const Field& part, Size kept, const Draft& plan, Field& image) {
    image.reshape(part.format(), kept);
    for (int row = 0; row < kept.height; ++row) {
        const std::size_t from = part.index(0, plan.mirror.y ? kept.height - 1 - row : row), to = image.index(0, row);
        plan.mirror.x ? copy_row_reversed(part, from, image, to) : image.copy(to, part, from, kept.width);
    }
    for (const auto& [index, channel] : std::views::enumerate(plan.settings.channels)) {
        if (channel.is_odd) negate(image, static_cast<int>(index), channel.is_cyclic());
    }
}

}  // namespace pendula
