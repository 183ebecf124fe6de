#include "host/tune/pilot/brief_features.hpp"

#include <algorithm>

#include "host/base/error.hpp"
#include "host/plan/motion_survey.hpp"

namespace pendula {
namespace {

constexpr double spared_share = 0.01;  // of the starts: half of what the promise spares

struct Need {
    double step;   // s
    double share;  // of all starts, that this one stands for
};

// The unsteady starts are the likelier to have such parts, so they get a survey of their own.
std::vector<Need> needs_of(const Course& course, const Reference& reference) {
    const Job job = course.job_for(reference.numerics(), reference.t_max());
    std::vector<Need> needs;
    for (const std::vector<Setup>& all : reference.starts_by_steadiness()) {
        if (all.empty()) continue;
        std::vector<Setup> few(std::min<std::size_t>(all.size(), surveyed_starts));
        for (std::size_t i = 0; i < few.size(); ++i) few[i] = all[i * all.size() / few.size()];
        const double share =
            static_cast<double>(all.size()) / static_cast<double>(few.size() * reference.values().count());
        for (const SurveyedMotion& each : survey_motions(job, few)) needs.push_back({each.briefest_step, share});
    }
    std::ranges::sort(needs, {}, &Need::step);
    return needs;
}

}  // namespace

BriefFeatures find_brief_features(const Course& course, const Reference& reference) {
    // What most starts need is already in the first guess.
    const double shortest = std::min(reference.t_max() / most_steps_for_a_few, reference.numerics().dt / 2);
    double passed_over = 0;
    for (const auto [step, share] : needs_of(course, reference)) {
        if (passed_over + share > spared_share && step >= shortest) return {step, passed_over};
        passed_over += share;
    }
    return {.share_too_brief = passed_over};
}

void BriefFeatures::warn(const Settings& settings, std::vector<std::string>& warnings) const {
    if (settings.dt > 4 * step) {
        warnings.push_back(
            message("@dt {:g} steps over brief parts of the motion, which need about {:.1g} s", *settings.dt, step));
    } else if (share_too_brief > 2 * spared_share) {
        warnings.push_back(
            fmt::format("about {:.0f} % of the starts meet something too brief for any affordable step, as near a "
                        "singularity, and their values cannot be trusted; soften it, or end them with an event",
                        100 * share_too_brief));
    }
}

}  // namespace pendula
