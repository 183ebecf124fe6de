// pendula animate
#include <fmt/format.h>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/cli/start.hpp"
#include "host/picture/raster.hpp"
#include "host/picture/stage.hpp"
#include "host/studio/video.hpp"

namespace pendula::cli {
namespace {

void run_animate(Arguments arguments) {
    // The size is the video's. That of a map whose pixel is replayed comes from its file.
    const Size size =
        Recipe{{"size", arguments.changes.is_set("size") ? arguments.changes.text("size") : "720"}}.size();
    arguments.changes.unset("size");
    const std::string path = arguments.only_output("swing.mp4");
    const double fps = arguments.number("--fps", 50, 0.01, 240);
    const double speed = arguments.number("--speed", 1, 1e-30, 1e30);
    const auto [plan, recipe, stored] = chosen_pendulum(arguments);
    if (recipe.text("twin") == "none" && recipe.number("fan") == 0)
        arguments.refuse({"--offset"}, "there is no --twin and no --fan");
    Scene scene(plan, recipe);
    const int frames = frame_count(scene.t_max() / speed, fps);
    VideoWriter video(path, {size, fps, frames}, arguments.inputs());
    warn(plan.warnings);
    if (!scene.warning.empty()) warn({scene.warning});

    const double em = std::max(12, std::min(size.width, size.height) / 32);
    const Theme theme = arguments.has("--light") ? paper_theme(em) : dark_theme(em);
    Progress progress("animate");
    const Control control = progress.control();
    for (int frame = 0; frame < frames; ++frame) {
        control.report(1.0 * frame / frames);
        scene.go_to(frame * speed / fps);
        if (std::isnan(scene.pose.energy)) throw failure_of(plan, scene.time);
        Raster raster(size, theme.background);
        Stage(scene, raster.bounds()).draw(raster, theme);
        raster.text({0.6 * em, em}, fmt::format("t = {:.2f} s", scene.time), {em, theme.text});
        video.add(raster.image, stored);
    }
    const std::string written = video.finish();
    progress.finish(fmt::format("animate {} of {}x{} {} in {} -> {}", counted(frames, "frame"), size.width, size.height,
                                start_text(recipe), duration_text(progress.elapsed()), written));
}

}  // namespace

Command animate_command() {
    return {"animate",
            {"pendula animate [OPTIONS] -o FILE",
             "Film one pendulum, with its trail and any twin or fan.\n"
             "Unless --t-max is given, a start runs for 10 s, and a pixel as long as in its map.\n"
             "Without either, it is a map's selected pendulum or its centre, and without a map (120°, -10°).",
             {{"-o", "FILE", "an .mp4 or a .gif, through ffmpeg; or name.png for name-00001.png and so on"},
              {"--size", "N|WxH", "of the frames [720]"},
              {"--fps", "N", "frames a second [50]"},
              {"--speed", "N", "against real time [1]"},
              {"--light", "", "draw on white"},
              pixel_option,
              from_option,
              preset_option,
              threads_option},
             [](const Parameter& each) {
                 return each.name == "size" ||
                        (each.name != "select" && each.name != "orbit" && each.group != Group::picture &&
                         each.group != Group::window && each.group != Group::measure);
             },
             R"(Examples:
  pendula animate --theta1 120 --theta2 -10 -o swing.gif
  pendula animate --theta1 150 --theta2 100 --fan 500 --size 1920x1080 --fps 60 -o fan.mp4
  pendula animate --model single --theta1 80 --small-angle -o single.mp4
)"},
            [](const Arguments& arguments) { run_animate(arguments); }};
}

}  // namespace pendula::cli
