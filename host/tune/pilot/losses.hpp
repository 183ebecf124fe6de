// A typed system's motion may blow up by right, or because the step is past what a stiff system allows. Two runs that
// both blow up agree, so the pilot's trials cannot tell which it is.
#pragma once

#include "host/plan/sample.hpp"
#include "host/tune/pilot/course.hpp"

namespace pendula {

// Follows the starts that are lost with a step that adapts. Lets the job's starts escape if some truly do, and shortens
// an automatic step until it loses no others. Throws `InputError` when no start exists, or the step gets too short.
void explain_losses(Course& course, const Sample& sample, const Control& control);

}  // namespace pendula
