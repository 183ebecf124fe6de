// The viewer's state, with its real threads, on a GPU that is slow to start or is lost.
#include <chrono>
#include <thread>

#include "tests/cuda/pretend.hpp"
#include "viewer/state/explorer.hpp"

namespace pendula::testing {
namespace {

class ViewerOnGpu : public Pretend {
  protected:
    static viewer::Explorer launch(const char* backend = "auto") {
        return {recipe_of("t-max=1.5 center=130,50 span=90 samples=1"),
                {.backend = backend, .simd = "scalar", .threads = 1},
                [] {},
                [](const std::string&) {}};
    }

    // Reads the engine's description at each frame, as the status line does.
    static std::string settle(viewer::Explorer& explorer) {
        do {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            explorer.update(0);
            explorer.map.engine().description();
        } while (explorer.map.is_busy() || explorer.exports.is_busy());
        return explorer.map.engine().description();
    }

    // Returns the status once it holds the text.
    static std::string zoom_until(viewer::Explorer& explorer, const char* text) {
        std::string status;
        for (int notch = 0; notch < 2000 && !status.contains(text); ++notch) {
            explorer.zoom({20, 15}, notch % 2 == 0 ? 1.25 : 0.8);
            status = settle(explorer);
        }
        return status;
    }

    static bool shows_the_right_map(const viewer::Explorer& explorer) {
        const viewer::PicturePtr picture = explorer.map.current();
        return picture && picture->is_final &&
               same_bits(picture->tile.values, render_field(*picture->plan, *open_cpu_engine()));
    }
};

TEST_F(ViewerOnGpu, PicturesComeWhileCudaStarts) {
    computer().start_seconds = 3;
    viewer::Explorer explorer = launch();
    explorer.resize({40, 30});
    EXPECT_THAT(settle(explorer), ::testing::StartsWith("cpu"));
    EXPECT_TRUE(shows_the_right_map(explorer));
    EXPECT_THAT(zoom_until(explorer, "still starting"), HasSubstr("still starting"));
    EXPECT_TRUE(shows_the_right_map(explorer));
}

TEST_F(ViewerOnGpu, GoesOnWithTheCpuAndSaysSo) {
    for (const char* backend : {"auto", "cuda"}) {
        install({Card{}});
        viewer::Explorer explorer = launch(backend);
        explorer.resize({40, 30});
        ASSERT_THAT(zoom_until(explorer, "cuda ("), HasSubstr("cuda ("));
        EXPECT_THAT(card().seen.priorities, ::testing::Contains(-1));

        card().launches_until_lost = 6;
        explorer.zoom({20, 15}, 2);
        EXPECT_THAT(settle(explorer), ::testing::StartsWith("cpu"));
        EXPECT_TRUE(shows_the_right_map(explorer));
        EXPECT_THAT(explorer.notice.text, HasSubstr("going on with the CPU"));

        const std::filesystem::path path = ::testing::TempDir() + fmt::format("pendula-lost-{}.png", getpid());
        ASSERT_TRUE(explorer.export_map({}, path));
        settle(explorer);
        EXPECT_TRUE(std::filesystem::remove(path));
    }
}

}  // namespace
}  // namespace pendula::testing
