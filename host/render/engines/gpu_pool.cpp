#include "host/render/engines/gpu_pool.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "host/base/stopwatch.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/render/engines/shares.hpp"

namespace pendula {

double seconds_on(const std::vector<Gpu>& gpus, const Job& job, double samples) {
    Speed together;
    double best = infinity;
    for (const Gpu& gpu : gpus) {
        const Speed& speed = gpu.speed(job.precision);
        together = {together.rate + speed.rate, together.lanes + speed.lanes, speed.overhead};
        best = std::min({best, speed.seconds_for(job, samples), together.seconds_for(job, samples)});
    }
    return best;
}

std::string GpuPool::description() const {
    std::map<std::string, int> counts;
    for (const Member& member : members_) ++counts[member.gpu.description()];
    std::vector<std::string> kinds;
    kinds.reserve(counts.size());
    for (const auto& [kind, count] : counts) kinds.push_back(count == 1 ? kind : fmt::format("{} × {}", count, kind));
    return join(kinds, " and ");
}

std::vector<Gpu> GpuPool::gpus() const {
    return {std::from_range, members_ | std::views::transform(&Member::gpu)};
}

void GpuPool::drop(const Member& member, const std::string& reason) {
    on_loss_(member.gpu, reason);
    members_.remove_if([&](const Member& each) { return &each == &member; });
}

// The fastest member, and as many of the next as would get a share that fills them.
std::vector<GpuPool::Member*> GpuPool::team_for(const Job& job, double samples) {
    std::vector candidates(std::from_range, members_ | std::views::transform([](Member& each) { return &each; }));
    std::ranges::sort(candidates, std::greater{}, [&](const Member* member) { return member->rate(job); });

    std::vector<Member*> team;
    double rate = 0;
    for (Member* member : candidates) {
        rate += member->rate(job);
        if (!team.empty() && samples * member->rate(job) / rate < member->gpu.speed(job.precision).lanes) break;
        team.push_back(member);
    }
    return team;
}

// What a failed member leaves is run again, by one member fewer.
std::uint64_t GpuPool::run(const Job& job, const Source& source, Results& results, const Control& control) {
    if (members_.empty()) throw CudaError("no GPU is left");
    const std::vector<Member*> team = team_for(job, source.size());
    if (team.size() > 1) return run_on_team(team, job, source, results, control);
    try {
        return team.front()->engine->run(job, source, results, control);
    } catch (const CudaError& error) {
        drop(*team.front(), error.what());
        return run(job, source, results, control);
    }
}

std::uint64_t GpuPool::run_on_team(const std::vector<Member*>& team, const Job& job, const Source& source,
                                   Results& results, const Control& control) {
    std::vector<double> rates(team.size());
    std::ranges::transform(team, rates.begin(), [&](const Member* member) { return member->rate(job); });
    std::vector<Share> shares = deal(source, rates);

    struct ShareReport {
        std::uint64_t steps = 0;
        double seconds = 0;
        std::string failure;
    };
    std::vector<std::atomic<double>> progress(team.size());
    std::stop_source abandon;
    const auto work = [&](std::size_t i) -> ShareReport {
        try {
            const Stopwatch stopwatch;
            const Control own{abandon.get_token(), [&](double done) { progress[i] = done; }};
            const std::uint64_t steps = team[i]->engine->run(job, shares[i].source(), shares[i].results(), own);
            shares[i].deliver(results);
            return {steps, stopwatch.seconds()};
        } catch (const CudaError& error) {
            progress[i] = 1;
            return {.failure = error.what()};
        }
    };
    std::vector<ShareReport> reports(team.size());
    run_together(
        std::ssize(team), [&](int i) { reports[i] = work(i); },
        [&] { control.report(*std::ranges::min_element(progress)); }, [&] { abandon.request_stop(); });

    // The shares were meant to take equally long. A GPU that is slower than its description, or is shared with
    // another program, gets less next time.
    std::uint64_t steps = 0;
    const double first_seconds = reports.front().seconds;
    for (std::size_t i = 0; i < team.size(); ++i) {
        steps += reports[i].steps;
        if (reports[i].steps > 0 && first_seconds > 0.05)  // shorter runs are mostly overhead
            team[i]->efficiency *= std::sqrt(first_seconds / reports[i].seconds);
        if (!reports[i].failure.empty()) drop(*team[i], reports[i].failure);
    }
    for (std::size_t i = 0; i < team.size(); ++i) {
        if (reports[i].failure.empty()) continue;
        steps += run(job, shares[i].source(), shares[i].results(), control.part(1, 0));
        shares[i].deliver(results);
    }
    return steps;
}

}  // namespace pendula
