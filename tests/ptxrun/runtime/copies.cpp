// The calls that allocate, pin, copy and fill memory.
#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "tests/ptxrun/memory.hpp"
#include "tests/ptxrun/runtime/calls.hpp"

namespace ptxrun {
namespace {

// Where the interpreter keeps one side of a copy. `device_side` is the kind in which this side is the device's.
void* bytes_behind(const void* pointer, std::size_t bytes, cudaMemcpyKind kind, cudaMemcpyKind device_side) {
    const bool should_be_on_device = kind == device_side || kind == cudaMemcpyDeviceToDevice;
    if (should_be_on_device || (kind == cudaMemcpyDefault && Memory::is_on_device(address(pointer))))
        return memory().find(address(pointer), bytes, current_index());
    if (Memory::is_on_device(address(pointer))) throw Fault{"a device pointer was given for host memory"};
    return const_cast<void*>(pointer);
}

}  // namespace

extern "C" {

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return call([&] {
        const Card& card = working_card();
        *total = card.memory;
        *free = card.memory - card.seen.bytes_held;
    });
}

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return call([&] {
        Card& card = working_card();
        const std::size_t limit = std::min(card.memory, card.allocatable);
        require(bytes <= limit && card.seen.bytes_held <= limit - bytes, cudaErrorMemoryAllocation);
        card.seen.bytes_held += bytes;
        card.seen.most_bytes_held = std::max(card.seen.most_bytes_held, card.seen.bytes_held);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address, which the host must not follow
        *pointer = reinterpret_cast<void*>(bytes > 0 ? memory().allocate(bytes, Space::global, current_index()) : 0);
    });
}

cudaError_t cudaFree(void* pointer) {
    return release([&] {
        if (pointer == nullptr) return;
        const Memory::Allocation freed = memory().release(address(pointer));
        computer().cards.at(freed.card).seen.bytes_held -= freed.bytes.size();
    });
}

cudaError_t cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t /*stream*/) {
    return cudaMalloc(pointer, bytes);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t /*stream*/) {
    return cudaFree(pointer);
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
    return call([&] {
        require(posix_memalign(pointer, 4096, bytes) == 0, cudaErrorMemoryAllocation);
        fill_with_poison({static_cast<std::byte*>(*pointer), bytes});
        memory().pinned[address(*pointer)] = bytes;
    });
}

cudaError_t cudaMallocHost(void** pointer, size_t bytes) {
    return cudaHostAlloc(pointer, bytes, 0);
}

cudaError_t cudaHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
    return call([&] { memory().pinned[address(pointer)] = bytes; });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return release([&] {
        if (pointer != nullptr && memory().pinned.erase(address(pointer)) == 0) throw Fault{"not pinned memory"};
    });
}

cudaError_t cudaFreeHost(void* pointer) {
    const cudaError_t status = cudaHostUnregister(pointer);
    std::free(pointer);
    return status;
}

cudaError_t cudaHostGetDevicePointer(void** result, void* pointer, unsigned /*flags*/) {
    return call([&] { *result = memory().find(address(pointer), 1, current_index()); });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&] {
        use_stream(stream);
        if (bytes == 0) return;
        std::memmove(bytes_behind(to, bytes, kind, cudaMemcpyHostToDevice),
                     bytes_behind(from, bytes, kind, cudaMemcpyDeviceToHost), bytes);
    });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return cudaMemcpyAsync(to, from, bytes, kind, nullptr);
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
    return call([&] {
        use_stream(stream);
        if (bytes > 0) std::memset(memory().find(address(to), bytes, current_index()), value, bytes);
    });
}

cudaError_t cudaMemset(void* to, int value, size_t bytes) {
    return cudaMemsetAsync(to, value, bytes, nullptr);
}

}  // extern "C"
}  // namespace ptxrun
