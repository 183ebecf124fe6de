#include "host/render/engines/choice.hpp"

#include <algorithm>
#include <charconv>
#include <thread>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/render/engines/dispatcher.hpp"

namespace pendula {
namespace {

Cpu chosen_cpu(const EngineChoice& choice) {
    const std::string simd = lowercase(trimmed(choice.simd));
    const CpuTarget* target = simd == "auto" ? &cpu_targets().front() : find_named(cpu_targets(), simd);
    if (target == nullptr) {
        throw InputError("@simd must be auto, {} on this processor, got {}", alternatives(names_of(cpu_targets())),
                         in_quotes(choice.simd));
    }
    const int fair_share =
        std::clamp(static_cast<int>(std::thread::hardware_concurrency()) / choice.local_size, 1, worker_threads());
    return {choice.threads > 0 ? choice.threads : fair_share, *target};
}

// Empty for all.
std::vector<int> device_numbers(const std::string& devices) {
    std::vector<int> numbers;
    if (lowercase(trimmed(devices)) == "all") return numbers;
    for (const std::string& piece : split(devices, ',')) {
        int number = 0;
        const auto [end, error] = std::from_chars(piece.data(), piece.data() + piece.size(), number);
        if (error != std::errc{} || end != piece.data() + piece.size() || number < 0) {
            throw InputError("@devices must be all, or numbers from `pendula devices` such as 0,2, got {}",
                             in_quotes(devices));
        }
        if (std::ranges::contains(numbers, number)) throw InputError("@devices names GPU {} twice", number);
        numbers.push_back(number);
    }
    return numbers;
}

std::vector<Gpu> numbered_gpus(const std::vector<int>& numbers) {
    std::vector<Gpu> all = find_gpus();
    if (numbers.empty()) return all;
    std::vector<Gpu> gpus;
    for (const int number : numbers) {
        if (number >= std::ssize(all)) {
            throw InputError("@devices names GPU {}, but there is {}; see `pendula devices`", number,
                             all.size() == 1 ? "only GPU 0" : fmt::format("none past GPU {}", all.size() - 1));
        }
        gpus.push_back(all[number]);
    }
    return gpus;
}

// Deals the GPUs among the machine's ranks, or the ranks among its GPUs when they are more.
std::vector<Gpu> ranks_share(const std::vector<Gpu>& gpus, int rank, int ranks) {
    std::vector<Gpu> share;
    for (std::size_t i = rank % gpus.size(); i < gpus.size(); i += ranks) share.push_back(gpus[i]);
    return share;
}

}  // namespace

std::string OpenEngine::description() const {
    const std::string remark = engine->remark();
    return fmt::format("{} ({}{}{})", engine->backend(), engine->description(), remark.empty() ? "" : "; ", remark);
}

OpenEngine open_engine(const EngineChoice& choice) {
    const std::string backend = lowercase(trimmed(choice.backend));
    if (backend != "auto" && backend != "cuda" && backend != "cpu") {
        throw InputError("@backend must be auto, cuda or cpu, got {}", in_quotes(choice.backend));
    }
    const Cpu cpu = chosen_cpu(choice);
    const std::vector<int> numbers = device_numbers(choice.devices);
    if (backend == "cpu") {
        if (!numbers.empty()) throw InputError("@devices chooses GPUs, and @backend cpu uses none");
        return {open_cpu_engine(cpu.threads, cpu.target)};
    }

    const GpuRequest request{[=] { return ranks_share(numbered_gpus(numbers), choice.local_rank, choice.local_size); },
                             {.is_interactive = choice.is_interactive},
                             choice.warn ? choice.warn : [](const std::string&) {}};
    const CpuRole role = backend == "auto"       ? CpuRole::rival
                         : choice.never_gives_up ? CpuRole::last_resort
                                                 : CpuRole::none;
    try {
        if (!numbers.empty()) request.find();  // a wrong number is refused now, whether or not the job needs a GPU
        return {open_dispatcher(cpu, role, request, !numbers.empty())};
    } catch (const CudaError& error) {
        if (backend == "cuda") throw Error("@backend cuda cannot run: {}", error.what());
        throw InputError("@devices names a GPU, but {}", error.what());
    }
}

}  // namespace pendula
