// A typed system's motion may have brief parts, such as a wall or a close pass, that need a far shorter step than the
// rest. A reference that steps over them finds those starts unsteady, or agrees with a trial that does the same.
#pragma once

#include <string>
#include <vector>

#include "host/tune/pilot/reference.hpp"

namespace pendula {

struct BriefFeatures {
    double step = infinity;      // s, for a reference that follows them
    double share_too_brief = 0;  // of all starts: those that even this step is too long for

    // If too many starts are left with too long a step.
    void warn(const Settings& settings, std::vector<std::string>& warnings) const;
};

// Follows some of the reference's starts with a step that adapts.
BriefFeatures find_brief_features(const Course& course, const Reference& reference);

}  // namespace pendula
