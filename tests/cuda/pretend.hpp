// A fixture for tests that set ptxrun's cards, and make them fail.
#pragma once

#include <mutex>

#include "host/render/engines/choice.hpp"
#include "kernels/cuda/engine.hpp"
#include "tests/ptxrun/computer.hpp"
#include "tests/support/maps.hpp"

namespace pendula::testing {

using ptxrun::Card;
using ptxrun::computer;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

// As their makers describe them.
inline const Card rtx_4060{.name = "RTX 4060", .architecture = 89, .processors = 24, .clock = 2.46e9, .f64_ratio = 64};
inline const Card h100{.name = "H100", .architecture = 90, .processors = 132, .clock = 1.98e9, .f64_ratio = 2};

class Pretend : public ::testing::Test {
  protected:
    void TearDown() override { install({Card{}}); }

    static void install(std::vector<Card> cards) {
        computer() = {.cards = std::move(cards)};
        ptxrun::current_index() = 0;
    }

    static Card& card(int index = 0) { return computer().cards.at(index); }

    // With its warnings kept.
    OpenEngine open(EngineChoice choice = {}) {
        choice.warn = [this](const std::string& warning) {
            const std::scoped_lock lock(mutex_);
            warnings.push_back(warning);
        };
        return open_engine(choice);
    }

    // For "auto" beside one thread of the scalar path, which any card beats, and with CUDA started.
    OpenEngine open_warm(EngineChoice choice = {}) {
        choice.simd = "scalar";
        choice.threads = 1;
        OpenEngine opened = open(choice);
        while (opened.engine->warm_up(plan_of("").job, 1e6)) {
        }
        return opened;
    }

    static ::testing::AssertionResult is_right(std::string_view settings, const OpenEngine& opened) {
        return same_bits(field_of(settings), field_of(settings, *opened.engine));
    }

    std::vector<std::string> warnings;

  private:
    std::mutex mutex_;
};

}  // namespace pendula::testing
