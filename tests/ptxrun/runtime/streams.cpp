// Streams and events. Each belongs to the card that was current when it was made.
#include <chrono>
#include <optional>

#include "tests/ptxrun/runtime/calls.hpp"

namespace ptxrun {
namespace {

struct Stream {
    int card;
    int priority;
    bool joins_default_stream;
};

struct Event {
    int card;
    std::optional<double> time;  // s
};

template <class Handle, class Object>
std::map<Handle, Object>& all() {
    static auto& objects = *new std::map<Handle, Object>;  // outlives the program's own static objects
    return objects;
}

template <class Object, class Handle>
Object& object_at(Handle handle) {
    require(all<Handle, Object>().contains(handle), cudaErrorInvalidResourceHandle, "no such stream or event");
    return all<Handle, Object>().at(handle);
}

template <class Handle, class Object>
void create(Handle* handle, Object object) {
    working_card();
    *handle = new_handle<Handle>();
    all<Handle, Object>()[*handle] = object;
}

template <class Object, class Handle>
void destroy(Handle handle) {
    object_at<Object>(handle);
    all<Handle, Object>().erase(handle);
}

double now_on(const Card& card) {
    const std::chrono::duration<double> real = std::chrono::steady_clock::now().time_since_epoch();
    return card.is_timed ? card.seen.seconds : real.count();
}

}  // namespace

void use_stream(cudaStream_t stream) {
    const bool is_default = stream == nullptr || stream == cudaStreamLegacy || stream == cudaStreamPerThread;
    const Stream used = is_default ? Stream{current_index(), 0, true} : object_at<Stream>(stream);
    require(used.card == current_index(), cudaErrorInvalidResourceHandle, "the stream is another card's");
    Card::Record& seen = working_card().seen;
    seen.streams.insert(used.joins_default_stream ? nullptr : stream);
    seen.priorities.insert(used.priority);
}

extern "C" {

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
    return call([&] { create(stream, Stream{current_index(), priority, (flags & cudaStreamNonBlocking) == 0}); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return release([&] { destroy<Stream>(stream); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call([&] { use_stream(stream); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
    return call([&] {
        use_stream(stream);
        object_at<Event>(event);
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return call([&] { create(event, Event{current_index(), std::nullopt}); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
    return cudaEventCreate(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return release([&] { destroy<Event>(event); });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call([&] {
        use_stream(stream);
        auto& recorded = object_at<Event>(event);
        require(recorded.card == current_index(), cudaErrorInvalidResourceHandle, "the event is another card's");
        recorded.time = now_on(current_card());
    });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    return call([&] {
        working_card();
        object_at<Event>(event);
    });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    return cudaEventSynchronize(event);
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
    return call([&] {
        const std::optional<double> from = object_at<Event>(start).time, to = object_at<Event>(end).time;
        require(from && to, cudaErrorInvalidResourceHandle, "an event was never recorded");
        *ms = static_cast<float>(1000 * (*to - *from));
    });
}

}  // extern "C"
}  // namespace ptxrun
