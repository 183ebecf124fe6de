// Colours, and the progress that a user reads.
#include "host/picture/paint.hpp"

#include <cstdio>
#include <set>

#include "host/cli/report.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

TEST(Paint, EveryCodeSurvivesLinearLight) {
    for (std::uint32_t code = 0; code < 256; ++code) EXPECT_EQ(to_rgb(to_light(rgb(code))), rgb(code));
}

TEST(Paint, SamplesAreAveragedInLinearLight) {
    const ColourScale colours(plan_of("palette=lagoon"), {1, 10});
    Tile tile{{0, 0, 1, 1}, 2, Field({}, {2, 2})};
    for (const int i : {0, 3}) tile.values.set_status(i, Status::cannot_flip);   // black
    for (const int i : {1, 2}) tile.values.set_status(i, Status::not_by_t_max);  // white
    Image image({1, 1});
    colours.paint(tile, image);
    EXPECT_EQ(image.at(0, 0), rgb(0xbcbcbc));
}

TEST(Paint, AValueHasTheColourOfItsPosition) {
    Dice dice(3);
    for (const ValueRange range : {ValueRange{0.4, 30}, {30, 0.4}, {1e-20, 90}, {7, 7.000001}}) {
        const ColourScale colours(plan_of("size=1"), range);
        Field field({Precision::f64}, {1, 1});
        for (int trial = 0; trial < 5000; ++trial) {
            const double value = std::min(100.0, range.low * std::pow(range.high / range.low, dice.between(-0.1, 1.1)));
            field.set_value(0, 0, value);
            ASSERT_EQ(colours.colour_of(field, {0, 0, 1, 1}), colours.colour_at(colours.position(value))) << value;
        }
    }
}

TEST(Paint, SpecialValuesHaveColoursOfTheirOwn) {
    for (const Palette& palette : palettes()) {
        const ColourScale colours(plan_of(fmt::format("palette={}", palette.name)), {1, 10});
        std::vector<Rgb> taken;
        for (int entry = 0; entry <= 1024; ++entry) taken.push_back(colours.colour_at(entry / 1024.0));
        for (const Status special : {Status::not_by_t_max, Status::cannot_flip, Status::failed}) {
            Field results({}, {1, 1});
            results.set_status(0, special);
            const Rgb colour = colours.colour_of(results, {0, 0, 1, 1});
            EXPECT_EQ(std::ranges::count(taken, colour), 0) << palette.name << ", " << static_cast<int>(special);
            taken.push_back(colour);
        }
    }
}

TEST(Paint, TimesAreOnALogScaleAndRatesAreNot) {
    EXPECT_DOUBLE_EQ(ColourScale(plan_of(""), {1, 100}).position(10), 0.5);
    EXPECT_DOUBLE_EQ(ColourScale(plan_of("measure=lyapunov"), {-1, 3}).position(1), 0.5);
    EXPECT_DOUBLE_EQ(ColourScale(plan_of("palette=decades l1=4 g=1"), {}).position(200), 0.5);
}

TEST(Progress, ALogGetsALineAMinute) {
    const std::unique_ptr<std::FILE, decltype(&std::fclose)> log(std::tmpfile(), std::fclose);
    cli::Progress progress("flip", log.get());
    for (int second = 1; second <= 150; ++second) progress.show(second / 240.0, second);
    std::string text(200, '\0');
    ASSERT_EQ(std::fseek(log.get(), 0, SEEK_SET), 0);
    text.resize(std::fread(text.data(), 1, text.size(), log.get()));
    EXPECT_EQ(text, "flip: 25 %, 3 min 0 s left\nflip: 50 %, 2 min 0 s left\n");
}

}  // namespace
}  // namespace pendula::testing
