// The processes that fill one store together. This class is a process on its own; host/cli/ranks.cpp has MPI's.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

namespace pendula {

class Ranks {
  public:
    Ranks() = default;
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    virtual ~Ranks() = default;

    // Between them, the ranks call `work` once for each index below `count`. Returns when all have finished.
    virtual void share(std::uint64_t count, const std::function<void(std::uint64_t)>& work) {
        for (std::uint64_t index = 0; index < count; ++index) work(index);
    }

    // Replaces each number by its sum over the ranks, so it also waits for them all.
    virtual void sum(std::span<std::uint64_t> /*numbers*/) {}

    // Ends every rank, since the others would wait for one that has failed.
    virtual void abandon(int /*status*/) {}

    bool is_leader() const { return rank == 0; }

    int rank = 0, size = 1;
    int local_rank = 0, local_size = 1;  // on this machine
};

}  // namespace pendula
