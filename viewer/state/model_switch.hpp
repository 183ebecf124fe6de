// Keeps what a switch of model has to drop, such as a second arm's start or a flip map, for the switch back.
#pragma once

#include <optional>

#include "host/recipe/recipe.hpp"

namespace pendula::viewer {

class ModelSwitch {
  public:
    // The recipe to apply the next model to: the one before the first switch, with all that the user has changed since.
    Recipe origin_of(const Recipe& current) const;

    void record(const Recipe& origin, const Recipe& arrival) { switched_ = {origin, with_start_as_settings(arrival)}; }
    void forget() { switched_.reset(); }

  private:
    static Recipe with_start_as_settings(const Recipe& recipe);

    struct Switch {
        Recipe origin, arrival;
    };
    std::optional<Switch> switched_;
};

}  // namespace pendula::viewer
