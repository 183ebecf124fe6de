#include "host/cli/ranks.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#ifdef PENDULA_MPI
#include <mpi.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>
#endif

namespace pendula::cli {
namespace {

#ifdef PENDULA_MPI
// MPI ends the whole job when a call fails, or when a rank exits without finalising.
class MpiCrew final : public Crew {
  public:
    MpiCrew() {
        int level = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &size);
        MPI_Comm machine = MPI_COMM_NULL;
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
        MPI_Comm_rank(machine, &local_rank);
        MPI_Comm_size(machine, &local_size);
        MPI_Comm_free(&machine);
    }
    MpiCrew(const MpiCrew&) = delete;
    MpiCrew& operator=(const MpiCrew&) = delete;

    // After an error the others would wait for this rank, so it must leave without them.
    ~MpiCrew() override {
        if (std::uncaught_exceptions() == 0) MPI_Finalize();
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

// Starting MPI takes a good part of a second, so a process that no launcher started leaves it alone.
std::unique_ptr<Crew> join_crew() {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets the environment
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    if (std::ranges::none_of(std::array{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"}, is_set))
        return std::make_unique<Crew>();
#ifdef PENDULA_MPI
    return std::make_unique<MpiCrew>();
#else
    throw std::runtime_error("this build has no MPI; install Open MPI (Debian: libopenmpi-dev) and build again");
#endif
}

}  // namespace pendula::cli
