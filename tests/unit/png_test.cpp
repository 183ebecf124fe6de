// Pictures that are compressed in bands, and the zlib format under them.
#include "host/files/png.hpp"

#include <unistd.h>

#include "host/base/output_file.hpp"
#include "host/base/threads.hpp"
#include "host/files/deflate.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {
namespace {

// Smooth above and noisy below, so that a very wide one takes both searches.
Image test_picture(Size size) {
    Image image(size);
    Dice dice(1);
    for (int row = 0; row < size.height; ++row) {
        for (int col = 0; col < size.width; ++col)
            image.at(col, row) = rgb(2 * row < size.height ? 0x010203U * col + row : 0x9e3779U * dice.below(50));
    }
    return image;
}

TEST(Png, PartsMayComeInAnyOrderAndGiveOneFile) {
    const std::filesystem::path path = ::testing::TempDir() + fmt::format("pendula-{}.png", getpid());
    for (const Size size : {Size{1, 1}, Size{3, 90000}, Size{700, 800}, Size{11001, 50}, Size{300000, 2}}) {
        const Image image = test_picture(size);
        PngEncoder encoder(size);
        constexpr int cuts = 7;
        parallel_for(cuts * cuts, 1, [&](int turn) {
            const int across = turn * 5 % cuts, down = (turn / cuts * 3 + across) % cuts;
            const int col = size.width * across / cuts, row = size.height * down / cuts;
            const Rect part{col, row, size.width * (across + 1) / cuts - col, size.height * (down + 1) / cuts - row};
            if (part.width == 0 || part.height == 0) return;
            encoder.add(part, [&](int offset, std::span<Rgb> pixels) {
                std::copy_n(&image.at(col, row + offset), part.width, pixels.begin());
            });
        });
        std::string png;
        encoder.write([&](std::string_view bytes) { png += bytes; });
        EXPECT_TRUE(png == encode_png(image)) << size.width;
        write_file(path, png);
        EXPECT_TRUE(read_png(path).cells == image.cells) << size.width;
    }
    std::filesystem::remove(path);
}

TEST(Png, IsNotWrittenWithPixelsMissing) {
    EXPECT_THROW(PngEncoder({4, 4}).write([](std::string_view) {}), std::logic_error);
}

TEST(Fuzz, ADamagedZlibStreamIsNeverMisread) {
    Dice dice(2);
    for (const int variety : {1, 5, 256}) {
        std::string plain(3000, '\0');
        std::ranges::generate(plain, [&] { return static_cast<char>(dice.below(variety)); });
        const std::string valid = zlib_compressed(plain);
        EXPECT_EQ(zlib_expanded(valid, plain.size()), plain);
        EXPECT_FALSE(zlib_expanded(valid, plain.size() - 1));
        for (std::size_t length = 0; length < valid.size(); ++length)
            EXPECT_FALSE(zlib_expanded(valid.substr(0, length), plain.size())) << length;
        for (int trial = 0; trial < 2000; ++trial)
            EXPECT_EQ(zlib_expanded(mutated(valid, dice), plain.size()).value_or(plain), plain) << trial;
    }
}

}  // namespace
}  // namespace pendula::testing
