// Judges random maps of 40 × 40 pixels by the accuracy promise, and prints a line of JSON for each.
//
//     promise FIRST_SEED COUNT
#include "tests/support/promise.hpp"

#include <cstdio>

#include "host/base/stopwatch.hpp"

int main(int count, char** words) {
    using namespace pendula;
    if (count != 3) return 2;
    for (int seed = std::stoi(words[1]), end = seed + std::stoi(words[2]); seed < end; ++seed) {
        const std::string settings = pendula::testing::random_map(seed) + " size=40";
        const Stopwatch stopwatch;
        const Plan plan = pendula::testing::plan_of(settings);
        const double seconds = stopwatch.seconds();
        const Job guess = Planner(pendula::testing::recipe_of(settings)).first_guess().job;
        const auto [steady, right] = pendula::testing::judge(plan);
        fmt::print(
            R"({{"seed": {}, "steady": {}, "right": {}, "warned": {}, "planning": {:.3f}, "gain": {:.2f}, "map": "{}"}})"
            "\n",
            seed, steady, right, !plan.warnings.empty(), seconds,
            Attempt(guess.schedule.dt, guess.precision).cost() /
                Attempt(plan.job.schedule.dt, plan.job.precision).cost(),
            settings);
        std::fflush(stdout);
    }
}
