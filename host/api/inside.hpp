// Between the public header's types and those of the rooms behind it.
#pragma once

#define PENDULA_INSIDE
#include <pendula.hpp>

#include "host/base/error.hpp"
#include "host/plan/plan.hpp"
#include "host/render/engines/choice.hpp"

namespace pendula::api {

class Engine : public pendula::OpenEngine {};

struct Plan::Inner : pendula::Plan {};

// Runs the action, and turns its errors into the public ones.
template <class Action>
auto with_public_errors(const Action& action) {
    try {
        return action();
    } catch (const pendula::InputError& error) {
        throw InputError(error.what(), error.setting());
    } catch (const pendula::Cancelled& error) {
        throw Cancelled(error.what());
    }
}

inline pendula::Control inside(const Control& control) {
    return {control.stop, control.on_progress};
}

// Throws for a setting that `takes` does not accept.
pendula::Recipe inside(const Recipe& recipe, bool (*takes)(const Parameter&), const pendula::Recipe& base = {});

// With their settings under their bare names.
std::vector<std::string> public_warnings(std::vector<std::string> warnings);

}  // namespace pendula::api
