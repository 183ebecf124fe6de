// pendula paint
#include "host/base/error.hpp"
#include "host/base/free_memory.hpp"
#include "host/base/text.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/report.hpp"
#include "host/files/map_files.hpp"
#include "host/files/map_picture.hpp"
#include "host/files/store/paint_store.hpp"
#include "host/tune/planner.hpp"
#include "host/tune/survey.hpp"

namespace pendula::cli {
namespace {

constexpr Option crop_option{"--crop", "COL,ROW,W,H", "a part of the map, in its pixels from 0,0 at the top left"};

void run_paint(const Arguments& arguments) {
    const std::optional<std::string> source = arguments.last("STORE");
    if (!source) throw InputError("name the store to paint, as in: pendula paint big.zarr -o big.png");
    const std::string path = arguments.only_output("big.png");
    checked_extension(path, {".png"});
    const ZarrStore store(*source);

    Rect crop{0, 0, store.recipe().size().width, store.recipe().size().height};
    if (arguments.has(crop_option.name)) {
        const std::vector<int> numbers = arguments.whole_numbers(crop_option, 0);
        crop = {numbers[0], numbers[1], numbers[2], numbers[3]};
        if (crop.width == 0 || crop.height == 0)
            throw InputError("--crop needs a positive width and height, got {}", *arguments.last("--crop"));
    }
    Recipe colouring = arguments.changes;
    colouring.unset("size");
    const Recipe recipe = store.recipe().overridden_by(colouring);
    Draft plan = draft_plan(cropped(
        recipe, crop, arguments.changes.is_set("size") ? std::optional(arguments.changes.text("size")) : std::nullopt));
    check_picture_size(plan);
    OutputFile file(path);
    check_memory_is_free(memory_to_write_map(plan), "a PNG of this size");

    Progress progress("paint");
    if (!picture_of(recipe).palette->has_bands &&
        (!plan.picture.range || (colouring.is_set("range") && colouring.is_auto("range"))))
        plan.set_range(survey_range(make_plan(plan.recipe), *open_engine({.backend = "cpu"}).engine));
    const ColourScale colours(plan);
    const auto samples = static_cast<int>(recipe.number("samples"));
    const Size size = plan.window.size();
    const auto [image, seen] =
        paint_store(store, {crop.col * samples, crop.row * samples, crop.width * samples, crop.height * samples}, size,
                    colours, progress.control());
    if (seen.has_failures) warn({"the integration failed in some of these pixels"});
    write_map(image, plan, colours, seen, [&](std::string_view bytes) { file.append(bytes); });
    file.commit();
    progress.finish(
        fmt::format("paint {}x{} in {} -> {}", size.width, size.height, duration_text(progress.elapsed()), path));
}

}  // namespace

Command paint_command() {
    return {"paint",
            {"pendula paint STORE [OPTIONS] -o FILE",
             "Colour a .zarr store without computing it again: whole, cropped, or averaged down.\n"
             "What is not given is as the map was rendered. A smaller --size averages in linear light.",
             {{"STORE", "FOLDER", "a store that `pendula map -o big.zarr` wrote"},
              {"-o", "FILE", "a .png picture"},
              crop_option,
              {"--range", "LOW,HIGH", "values at the two ends of the palette; auto fits them to what is shown"},
              threads_option,
              {"--size", "N", "the picture's width [a pixel for each of the map's]"}},
             [](const Parameter& each) {
                 return each.name == "size" || (each.group == Group::picture && each.name != "samples");
             },
             R"(Examples:
  pendula paint big.zarr --size 2000 --figure -o overview.png
  pendula paint big.zarr --crop 40000,12000,4000,3000 --palette viridis -o detail.png
)"},
            run_paint};
}

}  // namespace pendula::cli
