#include "host/cli/ranks.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string_view>

#ifdef PENDULA_MPI
#include <mpi.h>

#include <atomic>
#include <chrono>
#include <thread>

#include "host/base/output_file.hpp"
#endif

namespace pendula::cli {
namespace {

#ifdef PENDULA_MPI
// MPI ends the whole job when a call fails.
class MpiRanks final : public Ranks {
  public:
    MpiRanks() {
        int level = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
        if (level < MPI_THREAD_SERIALIZED) throw std::runtime_error("this MPI was built without support for threads");
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        MPI_Comm machine = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
        MPI_Comm_rank(machine, &local_rank);
        MPI_Comm_size(machine, &local_size);
        MPI_Comm_free(&machine);
    }
    ~MpiRanks() override { MPI_Finalize(); }

    void abandon(int status) override {
        OutputFile::abandon_all();
        MPI_Abort(MPI_COMM_WORLD, status);
    }

    // The leader works too. A thread of its own answers the others, who ask whenever they are free.
    void share(std::uint64_t count, const std::function<void(std::uint64_t)>& work) override {
        if (is_leader()) {
            std::atomic<std::uint64_t> next = 0;
            std::jthread dispatcher([&](const std::stop_token& stop) { dispatch(next, count, stop); });
            for (std::uint64_t index = next++; index < count; index = next++) work(index);
            dispatcher.join();
        } else {
            for (std::uint64_t index = ask(); index < count; index = ask()) work(index);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }

    void sum(std::span<std::uint64_t> numbers) override {
        MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_UINT64_T, MPI_SUM,
                      MPI_COMM_WORLD);
    }

  private:
    static std::uint64_t ask() {
        std::uint64_t index = 0;
        MPI_Sendrecv(nullptr, 0, MPI_BYTE, 0, 0, &index, 1, MPI_UINT64_T, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return index;
    }

    // It polls, since a blocking receive would spin on the leader's core.
    void dispatch(std::atomic<std::uint64_t>& next, std::uint64_t count, const std::stop_token& stop) const {
        for (int still_asking = size - 1; still_asking > 0 && !stop.stop_requested();) {
            int has_request = 0;
            MPI_Status request;
            MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &has_request, &request);
            if (has_request == 0) {
                std::this_thread::sleep_for(std::chrono::microseconds(500));
                continue;
            }
            MPI_Recv(nullptr, 0, MPI_BYTE, request.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            const std::uint64_t index = next++;
            MPI_Send(&index, 1, MPI_UINT64_T, request.MPI_SOURCE, 0, MPI_COMM_WORLD);
            if (index >= count) --still_asking;
        }
    }
};
#endif

}  // namespace

// Starting MPI takes a good part of a second, so a process on its own does without.
std::unique_ptr<Ranks> join_ranks() {
    const auto variable = [](const char* name) {
        const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets the environment
        return std::string_view(value != nullptr ? value : "");
    };
    const auto is_several = [&](const char* name) { return !variable(name).empty() && variable(name) != "1"; };
    const bool is_shared = is_several("OMPI_COMM_WORLD_SIZE") || is_several("PMI_SIZE") ||
                           (is_several("SLURM_STEP_NUM_TASKS") && !variable("PMIX_RANK").empty());
    if (!is_shared) return std::make_unique<Ranks>();
#ifdef PENDULA_MPI
    return std::make_unique<MpiRanks>();
#else
    throw std::runtime_error("this build has no MPI; install Open MPI (Debian: libopenmpi-dev) and build again");
#endif
}

}  // namespace pendula::cli
