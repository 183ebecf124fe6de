// Films a journey. A sweep computes every frame, and so does any stretch in which t_max or the colours change fast. A
// zoom computes one large key frame for each doubling, and cuts its frames from those; they are kept in a folder, so
// that another run finds them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "host/studio/journey.hpp"
#include "host/studio/video.hpp"

namespace pendula {

struct MovieStats {
    int maps_computed = 0;
    int keys_reused = 0;
    bool uses_keys = false;
    std::optional<PilotReport> pilot;   // of the last map computed
    double t_max = 0;                   // s, likewise
    std::vector<std::string> warnings;  // of the first map whose pilot saw the accuracy promise broken
};

// Before the journey's survey this may still say yes in vain.
bool uses_keys(const Journey& journey, const Footage& footage);

// For computing its maps, with no key frame at hand.
double estimated_seconds(const Journey& journey, const Footage& footage, Engine& engine);

MovieStats film(Journey journey, const Footage& footage, const std::filesystem::path& key_folder, Engine& engine,
                VideoWriter& video, const Control& control = {});

}  // namespace pendula
