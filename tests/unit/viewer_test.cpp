// The viewer's state and commands, with its real threads and no window. CI runs these under ThreadSanitizer too.
#include <chrono>
#include <filesystem>
#include <numbers>
#include <set>
#include <thread>

#include "host/files/load_recipe.hpp"
#include "host/files/png.hpp"
#include "host/recipe/identity.hpp"
#include "host/recipe/presets.hpp"
#include "tests/support/maps.hpp"
#include "viewer/state/explorer.hpp"
#include "viewer/state/navigation.hpp"

namespace pendula::testing {
namespace {

using namespace viewer;

class Viewer : public ::testing::Test {
  protected:
    Viewer() { explorer.resize({40, 30}); }

    void settle() {
        do {
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
            explorer.update(0);
        } while (explorer.map.is_busy() || explorer.playback.is_busy() || explorer.exports.is_busy());
    }

    const Layer& shown() {
        settle();
        return explorer.map.painting().layers.back();
    }

    std::vector<std::string> printed;
    Explorer explorer{
        recipe_of("t-max=4"), {.backend = "cpu"}, [] {}, [this](const std::string& line) { printed.push_back(line); }};
};

// In pixels of the new view. A notch rounds the centre to a hundredth of one, and the pitch to four digits.
TEST_F(Viewer, ZoomKeepsThePointUnderTheCursor) {
    for (int notch = 0; notch < 20; ++notch) {
        const Window before = explorer.draft().window;
        explorer.zoom({10, 20}, 1.3);
        EXPECT_NEAR(explorer.draft().window.x.position_of(before.x.value_at(10)), 10, 0.015);
        EXPECT_NEAR(explorer.draft().window.y.position_of(before.y.value_at(20)), 20, 0.015);
    }
}

TEST_F(Viewer, ZoomStopsAtItsLimitAndComesBack) {
    explorer.change("t-max", "auto");
    for (int notch = 0; notch < 30; ++notch) explorer.zoom({31.3, 9.1}, 8);
    EXPECT_THAT(explorer.notice.text, HasSubstr("1e-18°"));
    EXPECT_LT(explorer.recipe().number("span"), 1e-17);
    EXPECT_GT(explorer.recipe().number("t-max"), 190);

    const std::string center = explorer.recipe().text("center");
    explorer.pan(7, -3);
    EXPECT_NE(explorer.recipe().text("center"), center);
    explorer.pan(-7, 3);
    EXPECT_EQ(explorer.recipe().text("center"), center);

    explorer.home();
    EXPECT_EQ(explorer.recipe().text("t-max"), "100");
}

class CountingEngine final : public Engine {
  public:
    std::string backend() const override { return "cpu"; }
    std::string description() const override { return "counting"; }
    std::uint32_t batch_size() const override { return inner_->batch_size(); }
    std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& control) override {
        samples += source.size();
        return inner_->run(job, source, results, control);
    }

    std::size_t samples = 0;

  private:
    std::unique_ptr<Engine> inner_ = open_cpu_engine();
};

TEST(MapRenderer, APanComputesOnlyTheNewPixelsAndGetsTheSameBits) {
    CountingEngine engine;
    MapRenderer renderer(engine);
    PicturePtr last;
    const auto keep = [&](PicturePtr picture) { last = std::move(picture); };
    const Recipe first = fitted(recipe_of("center=130,20 span=47 t-max=3"), {60, 50});
    renderer.render_view(first, {}, keep);
    engine.samples = 0;
    renderer.render_view(panned(first, 7, -4), {}, keep);
    EXPECT_EQ(engine.samples, 20 * 20 + 48 * 48 + 60 * 50 - 53 * 46);  // with the preview and the survey
    EXPECT_TRUE(same_bits(last->tile.values, render_field(make_plan(panned(first, 7, -4)), engine)));
}

TEST(MapRenderer, ShowsSomethingBeforeThePilotHasRun) {
    CountingEngine engine;
    std::vector<PicturePtr> pictures;
    MapRenderer(engine).render_view(recipe_of("size=30 t-max=3"), {},
                                    [&](PicturePtr each) { pictures.push_back(std::move(each)); });
    EXPECT_FALSE(pictures.front()->draft->recipe.resolved->pilot);
    EXPECT_EQ(pictures.back()->plan->numerics(), plan_of("size=30 t-max=3").numerics());
}

TEST_F(Viewer, SaysWhenThePilotSeesThePromiseBroken) {
    explorer.load(recipe_of("measure=lyapunov center=120,130 span=70 t-max=5 dt=0.028"));
    settle();
    EXPECT_THAT(explorer.notice.text, HasSubstr("of the steady values are right"));
}

TEST_F(Viewer, AClickedPendulumFlipsWhenItsPixelSays) {
    settle();
    explorer.click({33, 12});
    settle();
    const Outcome outcome = *explorer.map.outcome_at({33, 12});
    const double flip = outcome.values[0];
    ASSERT_TRUE(std::isfinite(flip));
    EXPECT_EQ(explorer.playback.outcome(), outcome);
    EXPECT_THAT(printed, ::testing::ElementsAre(::testing::EndsWith("--pixel 33,12")));

    for (int frame = 0; frame < 7; ++frame) explorer.update(flip / 7);  // at any frame rate
    EXPECT_NEAR(widest_angle(explorer.playback.scene()->pose), std::numbers::pi, 1e-4);
}

TEST_F(Viewer, ColoursChangeWithoutComputing) {
    const Layer before = shown();
    explorer.next_palette();
    explorer.change("range", "1,3");
    EXPECT_EQ(shown().picture, before.picture);
    EXPECT_NE(shown().image->cells, before.image->cells);
}

TEST_F(Viewer, ABadValueKeepsThePicture) {
    const Layer before = shown();
    explorer.change("l2", "-1");
    EXPECT_THAT(explorer.notice.text, HasSubstr("l₂ must be positive"));
    EXPECT_EQ(shown().image, before.image);
}

TEST_F(Viewer, TheScreenHasTheExportsColours) {
    const std::filesystem::path path = ::testing::TempDir() + fmt::format("pendula-{}.png", getpid());
    explorer.pan(3, 1);
    const Layer layer = shown();
    ASSERT_TRUE(explorer.export_map({}, path));
    settle();
    EXPECT_EQ(read_png(path).cells, layer.image->cells);
    std::filesystem::remove(path);
}

TEST_F(Viewer, MeasuresKeepTheViewAndHistoryLeadsBack) {
    const std::string home = explorer.recipe().text("span");
    explorer.zoom_to({10, 10, 8, 6});
    const Recipe zoomed_in = explorer.recipe();
    explorer.next_measure();
    EXPECT_EQ(explorer.recipe().text("measure"), "lyapunov");
    EXPECT_EQ(explorer.recipe().text("center"), zoomed_in.text("center"));
    EXPECT_EQ(explorer.recipe().text("span"), zoomed_in.text("span"));
    while (explorer.can_travel(-1)) explorer.travel(-1);
    EXPECT_EQ(explorer.recipe().text("span"), home);
    explorer.travel(1);
    EXPECT_EQ(explorer.recipe().text("span"), zoomed_in.text("span"));
}

TEST_F(Viewer, OtherAxesKeepTheSelectedPendulum) {
    explorer.change("axes", "m2:log,l2");
    EXPECT_EQ(explorer.recipe().text("theta1") + " " + explorer.recipe().text("select"), "120 1,1");
    explorer.change("axes", "theta2,theta1");
    EXPECT_EQ(explorer.recipe().text("select"), "-10,120");
}

TEST_F(Viewer, InADeepZoomATypedStartHasTheMapsValue) {
    explorer.load(recipe_of("center=103.5390464,56.7074352 span=1e-5 t-max=60"));
    settle();
    EXPECT_NEAR(explorer.playback.outcome()->values[0],
                field_of("center=103.5390464,56.7074352 span=1e-8 t-max=60 size=1").value(0), 0.01);
}

TEST_F(Viewer, EveryModelAndPresetCanBeShown) {
    const auto expect_shown = [&](std::string_view name) {
        const Layer layer = shown();
        EXPECT_FALSE(explorer.notice.is_error) << name << ": " << explorer.notice.text;
        EXPECT_TRUE(layer.picture == explorer.map.current() && layer.picture->is_final) << name;
        EXPECT_EQ(layer.picture->counts.failed, 0) << name;
        std::vector<double> values = values_of(layer.picture->tile.values);
        std::erase(values, infinity);
        EXPECT_GT(std::set(std::from_range, values).size(), 1) << name;
        EXPECT_EQ(explorer.playback.scene()->plan.model, &explorer.recipe().model()) << name;
    };
    explorer.resize({8, 8});
    for (const ModelEntry& model : models()) {
        explorer.change("model", model.name);
        EXPECT_EQ(explorer.recipe().model().name, model.name);
        expect_shown(model.name);
    }
    for (const Preset& preset : presets()) {
        explorer.load(
            preset.recipe.overridden_by(recipe_of(preset.name == "heyl" ? "samples=1 t-max=100tau" : "samples=1")));
        expect_shown(preset.name);
    }
}

TEST_F(Viewer, TheMeasuresAllComeInTurnWhateverThePalette) {
    explorer.load(preset("heyl").recipe.overridden_by(recipe_of("t-max=1")));
    const std::vector<int> offered = explorer.recipe().model().offered;
    ASSERT_EQ(offered.size(), 5);
    for (std::size_t turn = 1; turn <= offered.size(); ++turn) {
        explorer.next_measure();
        EXPECT_EQ(explorer.recipe().measure().index, offered[turn % offered.size()]);
    }
}

TEST_F(Viewer, ASwitchOfModelAndBackLosesNothing) {
    explorer.load(recipe_of("t-max=1 center=100,50 span=30 select=95,44 omega2=1 flip=inner"));
    explorer.show_orbit({0, 0.5, 2, -1});
    const Recipe before = explorer.recipe();
    explorer.change("model", "single");
    EXPECT_EQ(explorer.setting(parameter("theta1")), "95");
    explorer.change("model", "spherical");
    explorer.change("phi1", "7");
    explorer.change("m1", "3");
    explorer.change("model", "point");
    EXPECT_EQ(identity_of(explorer.recipe()), identity_of(before.overridden_by(recipe_of("m1=3"))));
    EXPECT_EQ(explorer.recipe().text("select"), "95,44");
    EXPECT_EQ(explorer.recipe().text("orbit"), before.text("orbit"));
    explorer.change("model", "spherical");
    EXPECT_EQ(explorer.recipe().text("phi1"), "7");
}

TEST_F(Viewer, AnotherPaneKeepsTheColours) {
    explorer.load(preset("folds").recipe.overridden_by(recipe_of("t-max=20")));
    const ValueRange colours = shown().picture->fitting_range;
    explorer.resize({90, 30});
    EXPECT_EQ(shown().picture->fitting_range, colours);
    explorer.home();
    EXPECT_NE(shown().picture->fitting_range, colours);
}

TEST_F(Viewer, TheSpanShowsNoDigitsFinerThanAPixel) {
    explorer.resize({587, 587});
    ASSERT_NE(explorer.recipe().number("span"), 360);
    EXPECT_EQ(explorer.setting(parameter("span")), "360");
    explorer.change("span", "123.45");
    EXPECT_EQ(explorer.setting(parameter("span")), "123.45");
}

// Saves go to the working folder.
class SavingViewer : public Viewer {
  public:
    SavingViewer() { std::filesystem::current_path(std::filesystem::create_directory(folder) ? folder : ""); }
    ~SavingViewer() override {
        std::filesystem::current_path(earlier);
        std::filesystem::remove_all(folder);
    }

    const std::filesystem::path earlier = std::filesystem::current_path();
    const std::filesystem::path folder = ::testing::TempDir() + fmt::format("pendula-saves-{}", getpid());
};

TEST_F(SavingViewer, TheOrbitOnScreenIsSavedWithTheMap) {
    explorer.change("samples", "1");
    explorer.show_orbit({0, 0.5, 2, -1});
    explorer.save();
    settle();
    const Recipe saved = load_recipe(printed.back());
    explorer.click({3, 3});
    settle();
    EXPECT_NE(explorer.playback.scene()->start.variables[omega1], 2);
    explorer.load(saved);
    settle();
    EXPECT_LT(separation(explorer.playback.scene()->start, {{0, 0.5, 2, -1}}), 1e-9);
}

TEST_F(SavingViewer, ASaveBeforeTheMapIsDoneIsOfThatViewWhateverFollows) {
    for (const bool moves_on : {false, true}) {
        explorer.pan(1, 2);
        const Recipe view = explorer.recipe();
        explorer.save();
        if (moves_on) explorer.zoom({3, 3}, 4);
        settle();
        EXPECT_EQ(identity_of(load_recipe(printed.back())), identity_of(view));
        EXPECT_EQ(read_png(printed.back()).cells == shown().image->cells, !moves_on);
    }
}

TEST_F(Viewer, AStormOfCommandsEndsOnTheRightPicture) {
    Dice dice(5);
    const std::vector<std::pair<const char*, const char*>> changes{{"model", "spring"}, {"model", "point"},
                                                                   {"model", "single"}, {"m2", "2"},
                                                                   {"g", "0"},          {"g", "9"},
                                                                   {"l1", "x"},         {"fan", "20"},
                                                                   {"twin", "omega1"},  {"axes", "theta1,m1:log"},
                                                                   {"axes", ""},        {"theta1", "77"},
                                                                   {"samples", "1"},    {"palette", "decades"},
                                                                   {"damping", "0.3"}};
    for (int command = 0; command < 300; ++command) {
        const Pixel at{dice.below(30), dice.below(30)};
        const auto& [name, text] = dice.among(changes);
        const std::array<std::function<void()>, 10> commands{
            [&] { explorer.zoom({1.0 * at.col, 1.0 * at.row}, dice.between(0.4, 4)); },
            [&] { explorer.pan(at.col - 15, at.row - 15); },
            [&] { explorer.click(at); },
            [&, name = name, text = text] { explorer.change(name, text); },
            [&] { explorer.next_measure(); },
            [&] { explorer.next_palette(); },
            [&] { explorer.travel(at.col % 2 == 0 ? -1 : 1); },
            [&] { explorer.resize({30 + at.col, 30 + at.row}); },
            [&] { explorer.playback.seek(at.col / 10.0); },
            [&] { std::this_thread::sleep_for(std::chrono::milliseconds(at.col)); }};
        dice.among(commands)();
        explorer.update(0.02);
    }
    const Layer layer = shown();
    ASSERT_TRUE(layer.picture->is_final);
    const Plan plan = make_plan(explorer.recipe());
    EXPECT_EQ(explorer.map.outcome_at({5, 7}), render_field(plan, *open_cpu_engine()).at(5, 7));
}

}  // namespace
}  // namespace pendula::testing
