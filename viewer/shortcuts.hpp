// The one table of shortcuts. It drives the keys, the buttons' tooltips and the help.
#pragma once

#include <string_view>
#include <vector>

#include "viewer/app.hpp"

namespace pendula::viewer {

struct Shortcut {
    std::string_view group;
    std::string_view keys;  // as shown; also its name
    std::string_view description;
    int key = 0;  // none for a gesture of the mouse
    int modifiers = 0;
    void (*action)(App&) = nullptr;
    bool repeats = false;
};

const std::vector<Shortcut>& shortcuts();

void run_shortcuts(App& app);

// A button that does what the keys do.
void shortcut_button(App& app, const char* label, std::string_view keys, bool is_lit = false, double width = 0);

}  // namespace pendula::viewer
