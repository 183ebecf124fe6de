// pendula movie
#include "host/studio/movie.hpp"

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/files/load_recipe.hpp"
#include "host/recipe/identity.hpp"

namespace pendula::cli {
namespace {

void run_movie(const Arguments& arguments) {
    const std::optional<std::string> last = arguments.last("--to");
    if (!last) throw InputError("--to must name the map that the movie ends on: a PNG that Pendula wrote, or a recipe");
    const bool needs_output = arguments.has("-o") || !arguments.has("--dry-run");
    const std::string path = needs_output ? arguments.only_output("zoom.mp4") : "frame.png";
    const double fps = arguments.number("--fps", 30, 0.01, 240);
    const int frames = frame_count(arguments.number("--seconds", 10, 1e-3, 1e5), fps);

    Recipe changes = arguments.changes;
    const Footage footage{Recipe{{"size", changes.is_set("size") ? changes.text("size") : "1920x1080"}}.size(), fps,
                          frames};
    changes.unset("size");
    if (!changes.is_set("samples")) changes.set("samples", "2");
    const auto end_of = [&](const Recipe& stored) {
        const Recipe recipe = framed(stored.overridden_by(changes), footage.size);
        const std::optional<ValueRange> colours = resolved_of(stored).range;  // the picture's own
        return colours && !changes.is_set("t-max") ? with_auto_range(recipe, *colours) : recipe;
    };
    const Recipe target = load_recipe(*last).as_map();
    const Journey journey(end_of(arguments.has("--from") ? arguments.base_recipe().as_map() : whole_map_around(target)),
                          end_of(target));
    if (!uses_keys(journey, footage))
        arguments.refuse({"--keys"}, "every frame is computed in a sweep, and in a zoom with so few of them");

    const OpenEngine engine = open_engine(arguments.engine_choice());
    VideoWriter video(path, footage, arguments.inputs());
    if (arguments.has("--dry-run")) {
        double seconds = estimated_seconds(journey, footage, *engine.engine);
        const Job job = draft_plan(journey.at(1)).job;
        while (engine.engine->warm_up(job, seconds)) seconds = estimated_seconds(journey, footage, *engine.engine);
        if (arguments.has("--json"))
            return print_json({{"frames", static_cast<std::uint64_t>(frames)}, {"estimated_seconds", seconds}});
        return print(fmt::format(
            "movie     {} of {}x{}\nengine    {}\ntime      about {} estimated for the maps, and more to encode\n",
            counted(frames, "frame"), footage.size.width, footage.size.height, engine.description(),
            duration_text(seconds)));
    }
    const std::string key_folder = arguments.last("--keys").value_or(path + ".keys");
    warn(journey.warnings());
    Progress progress("movie");
    const MovieStats stats = film(journey, footage, key_folder, *engine.engine, video, progress.control());
    const std::string written = video.finish();
    progress.stop();
    warn(stats.warnings);
    note_pilot(stats.pilot, stats.t_max);
    progress.finish(fmt::format("movie {} of {}x{} from {} in {} on {} -> {}", counted(frames, "frame"),
                                footage.size.width, footage.size.height, counted(stats.maps_computed, "new map"),
                                duration_text(progress.elapsed()), engine.description(), written));
    if (stats.uses_keys)
        note(fmt::format("note: the files key-*.png in {} serve another run, and can be removed",
                         in_quotes(key_folder)));
    if (!arguments.has("--json")) return;
    print_json(engine_fields(*engine.engine) + pilot_fields(stats.pilot) +
               JsonFields{{"frames", static_cast<std::uint64_t>(frames)},
                          {"maps_computed", static_cast<std::uint64_t>(stats.maps_computed)},
                          {"keys_reused", static_cast<std::uint64_t>(stats.keys_reused)}});
}

}  // namespace

Command movie_command() {
    return {"movie",
            {"pendula movie [--from FILE] --to FILE [OPTIONS] -o FILE",
             "Film a zoom from one map to another, or a sweep of the parameters in which they differ.\n"
             "Options apply to both ends.",
             with_engine_options(
                 {{"--from", "FILE", "the first map: a PNG that Pendula wrote, or a recipe [the whole of the last]"},
                  {"--to", "FILE", "the last map"},
                  {"-o", "FILE", "an .mp4 or a .gif, through ffmpeg; or name.png for name-00001.png and so on"},
                  {"--size", "N|WxH", "of the frames [1920x1080]"},
                  {"--samples", "N", "antialiasing: N × N pendulums a pixel [2]"},
                  {"--dry-run", "", "print the estimated time, and write nothing"},
                  {"--seconds", "N", "the movie's length [10]"},
                  {"--fps", "N", "frames a second [30]"},
                  {"--keys", "FOLDER", "keeps a zoom's key frames, from which another run resumes [FILE.keys]"},
                  json_option}),
             [](const Parameter& each) {
                 return each.name == "size" || each.group == Group::numerics || each.name == "channel" ||
                        each.name == "palette" || each.name == "range" || each.name == "samples";
             },
             R"(Examples:
  pendula movie --from a.png --to b.png --size 3840x2160 --seconds 30 --fps 60 -o zoom.mp4
  pendula movie --from light.toml --to heavy.toml --size 480 -o sweep.gif
)"},
            run_movie};
}

}  // namespace pendula::cli
