// Errors, real and injected.
#include "tests/ptxrun/runtime/calls.hpp"

#include <mutex>
#include <print>
#include <utility>

namespace ptxrun {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

}  // namespace

void require(bool condition, cudaError_t error, const std::string& reason) {
    if (!condition) throw Refusal{error, reason};
}

cudaError_t release(const std::function<void()>& body, std::source_location caller) try {
    static auto& mutex = *new std::recursive_mutex;  // outlives the program's own static objects
    const std::scoped_lock lock(mutex);
    body();
    return cudaSuccess;
} catch (const Refusal& refusal) {
    if (!refusal.reason.empty()) std::println(stderr, "ptxrun: {}: {}", caller.function_name(), refusal.reason);
    return last_error = refusal.error;
} catch (const Fault& fault) {
    stop(std::string(caller.function_name()) + ": " + fault.message);
}

cudaError_t call(const std::function<void()>& body, std::source_location caller) {
    return release(
        [&] {
            std::int64_t& left = computer().calls_until_fault;
            const bool is_due = left == 0;
            if (left != never) --left;
            if (is_due) {
                const Text name = computer().failed_call = caller.function_name();
                if (name.contains("Synchronize") || name.contains("Launch")) current_card().launches_until_lost = 0;
                throw Refusal{cudaErrorUnknown};
            }
            body();
        },
        caller);
}

Card& working_card() {
    require(current_card().launches_until_lost != 0, cudaErrorLaunchFailure);
    return current_card();
}

extern "C" {

cudaError_t cudaGetLastError() {
    return std::exchange(last_error, cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
    return last_error;
}

const char* cudaGetErrorName(cudaError_t error) {
    return cudaGetErrorString(error);
}

const char* cudaGetErrorString(cudaError_t error) {
    static const std::map<cudaError_t, const char*> texts{
        {cudaSuccess, "no error"},
        {cudaErrorInvalidValue, "invalid argument"},
        {cudaErrorMemoryAllocation, "out of memory"},
        {cudaErrorInvalidConfiguration, "invalid configuration argument"},
        {cudaErrorInvalidDevice, "invalid device ordinal"},
        {cudaErrorInvalidResourceHandle, "invalid resource handle"},
        {cudaErrorSymbolNotFound, "named symbol not found"},
        {cudaErrorLaunchFailure, "unspecified launch failure"}};
    return texts.contains(error) ? texts.at(error) : "unknown error";
}

}  // extern "C"
}  // namespace ptxrun
