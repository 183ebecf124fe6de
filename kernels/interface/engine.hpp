// An engine integrates every sample of a source. It knows nothing of pixels, windows or files.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>
#include <stop_token>
#include <string>

#include "kernels/interface/results.hpp"
#include "kernels/interface/source.hpp"

namespace pendula {

struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("interrupted") {}
};

// How a caller follows and stops a long computation.
struct Control {
    std::stop_token stop;
    std::function<void(double)> on_progress;  // the share done; called on the caller's thread

    // Throws `Cancelled` once a stop has been requested.
    void report(double share_done) const {
        if (stop.stop_requested()) throw Cancelled();
        if (on_progress) on_progress(share_done);
    }

    // The control for a part of the work. It refers to this one.
    Control part(double begin, double share) const {
        return {stop, [this, begin, share](double done) { report(begin + share * done); }};
    }
};

class Engine {
  public:
    virtual ~Engine() = default;

    // These tell of the latest run, and any thread may call them. The rest are for one thread at a time.
    virtual std::string backend() const = 0;  // "cpu" or "cuda"
    virtual std::string description() const = 0;
    virtual std::string remark() const { return ""; }  // why it did without a GPU

    // The number of samples that keeps it busy. It grows when a GPU starts.
    virtual std::uint32_t batch_size() const = 0;

    // Starts any further hardware that it would for work which takes it this long as it stands, and waits for that.
    // Returns whether it has gained any; there may then be more to gain.
    virtual bool warm_up(const Job& /*job*/, double /*seconds*/) { return false; }

    // Replaces the results by one for each sample, and returns the number of RK4 steps taken. Every engine gives the
    // same bits.
    virtual std::uint64_t run(const Job& job, const Source& source, Results& results, const Control& control) = 0;

  protected:
    static void make_room(const Job& job, const Source& source, Results& results) {
        if (source.size() > std::numeric_limits<std::uint32_t>::max())
            throw std::invalid_argument("an engine takes fewer than 2^32 samples in a run");
        results.reshape(format_of(job), source.size());
    }
};

}  // namespace pendula
