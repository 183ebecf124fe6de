// Carries an engine's warnings, as of a lost GPU, from its threads to the window's.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "host/render/engines/choice.hpp"
#include "viewer/state/background.hpp"

namespace pendula::viewer {

class Warnings {
  public:
    // The same choice, for an engine that outlasts its GPUs and whose warnings come here too.
    EngineChoice watching(EngineChoice choice, const Wake& wake) {
        choice.never_gives_up = true;
        choice.warn = [this, wake, others = choice.warn](const std::string& warning) {
            if (others) others(warning);
            const std::scoped_lock lock(mutex_);
            latest_ = warning;
            wake();
        };
        return choice;
    }

    std::optional<std::string> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(latest_, std::nullopt);
    }

  private:
    std::mutex mutex_;
    std::optional<std::string> latest_;
};

}  // namespace pendula::viewer
