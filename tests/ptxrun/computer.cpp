#include "tests/ptxrun/computer.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {
namespace {

std::string variable(const char* name, const char* otherwise = "") {
    const char* const text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
    return text != nullptr ? text : otherwise;
}

double amount(const std::string& name, const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (text.empty() || *end != '\0' || !(value >= 0)) stop(name + " must be a number, not " + in_ticks(text));
    return value;
}

Estimate estimate_named(const std::string& name) {
    constexpr std::array<Text, 5> names{"-1", "down", "nearest", "up", "+1"};
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) stop("rcp must be nearest, up, down, +1 or -1, not " + in_ticks(name));
    return static_cast<Estimate>(found - names.begin());
}

void set(Card& card, const std::string& key, const std::string& text) {
    constexpr double mebibyte = 1 << 20;
    if (key == "name") {
        card.name = text;
    } else if (key == "rcp") {
        card.reciprocal = estimate_named(text);
    } else if (key == "sm") {
        card.architecture = static_cast<int>(amount(key, text));
    } else if (key == "processors") {
        card.processors = static_cast<int>(amount(key, text));
    } else if (key == "mhz") {
        card.clock = 1e6 * amount(key, text);
    } else if (key == "f64-ratio") {
        card.f64_ratio = static_cast<int>(amount(key, text));
    } else if (key == "rate") {
        card.clock *= amount(key, text) / card.warp_instructions_a_second();
        card.is_timed = true;
    } else if (key == "memory") {
        card.memory = static_cast<std::size_t>(amount(key, text) * mebibyte);
    } else if (key == "allocatable") {
        card.allocatable = static_cast<std::size_t>(amount(key, text) * mebibyte);
    } else if (key == "lost-after") {
        card.launches_until_lost = static_cast<std::int64_t>(amount(key, text));
    } else {
        stop("a card has no setting " + in_ticks(key));
    }
}

// From settings such as "sm=89,processors=24".
Card card_from(const std::string& settings) {
    Card card;
    for (const auto& [key, name] :
         {std::pair{"memory", "PTXRUN_MEMORY"}, {"rate", "PTXRUN_RATE"}, {"rcp", "PTXRUN_RCP"}}) {
        if (!variable(name).empty()) set(card, key, variable(name));
    }
    std::istringstream list(settings);
    for (std::string setting; std::getline(list, setting, ',');)
        set(card, setting.substr(0, setting.find('=')), setting.substr(setting.find('=') + 1));
    return card;
}

Computer from_environment() {
    Computer result{.cards = {}, .start_seconds = amount("PTXRUN_START", variable("PTXRUN_START", "0"))};
    std::istringstream cards(variable("PTXRUN_CARDS", "name=ptxrun"));
    for (std::string settings; std::getline(cards, settings, ';');) result.cards.push_back(card_from(settings));
    return result;
}

}  // namespace

double Card::warp_instructions_a_second() const {
    const bool is_narrow = architecture == 60 || (architecture >= 70 && architecture <= 80);  // 64 f32 units, not 128
    return processors * clock * (is_narrow ? 2 : 4);
}

Computer& computer() {
    static Computer& instance = *new Computer(from_environment());  // outlives the program's own static objects
    return instance;
}

int& current_index() {
    thread_local int index = 0;
    return index;
}

Card& current_card() {
    return computer().cards.at(current_index());
}

}  // namespace ptxrun
