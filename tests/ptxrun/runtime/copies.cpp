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

cudaError_t cudaMalloc(void** ptr, size_t size) {
    return call([&] {
        Card& card = working_card();
        const std::size_t limit = std::min(card.memory, card.allocatable);
        require(size <= limit && card.seen.bytes_held <= limit - size, cudaErrorMemoryAllocation);
        card.seen.bytes_held += size;
        card.seen.most_bytes_held = std::max(card.seen.most_bytes_held, card.seen.bytes_held);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address, which the host must not follow
        *ptr = reinterpret_cast<void*>(size > 0 ? memory().allocate(size, Space::global, current_index()) : 0);
    });
}

cudaError_t cudaFree(void* ptr) {
    return release([&] {
        if (ptr == nullptr) return;
        current_card().seen.was_selected = true;  // the runtime starts it, whoever owns the memory
        const Memory::Allocation freed = memory().release(address(ptr));
        computer().cards.at(freed.card).seen.bytes_held -= freed.bytes.size();
    });
}

cudaError_t cudaMallocAsync(void** ptr, size_t size, cudaStream_t /*stream*/) {
    return cudaMalloc(ptr, size);
}

cudaError_t cudaFreeAsync(void* ptr, cudaStream_t /*stream*/) {
    return cudaFree(ptr);
}

cudaError_t cudaHostAlloc(void** host, size_t size, unsigned /*flags*/) {
    return call([&] {
        require(posix_memalign(host, 4096, size) == 0, cudaErrorMemoryAllocation);
        fill_with_poison({static_cast<std::byte*>(*host), size});
        memory().pinned[address(*host)] = size;
    });
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
    return cudaHostAlloc(ptr, size, 0);
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned /*flags*/) {
    return call([&] { memory().pinned[address(ptr)] = size; });
}

cudaError_t cudaHostUnregister(void* ptr) {
    return release([&] {
        if (ptr != nullptr && memory().pinned.erase(address(ptr)) == 0) throw Fault{"not pinned memory"};
    });
}

cudaError_t cudaFreeHost(void* ptr) {
    const cudaError_t status = cudaHostUnregister(ptr);
    std::free(ptr);
    return status;
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
    return call([&] { *device = memory().find(address(host), 1, current_index()); });
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
    return call([&] {
        use_stream(stream);
        if (count == 0) return;
        std::memmove(bytes_behind(dst, count, kind, cudaMemcpyHostToDevice),
                     bytes_behind(src, count, kind, cudaMemcpyDeviceToHost), count);
    });
}

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
    return cudaMemcpyAsync(dst, src, count, kind, nullptr);
}

cudaError_t cudaMemsetAsync(void* ptr, int value, size_t count, cudaStream_t stream) {
    return call([&] {
        use_stream(stream);
        if (count > 0) std::memset(memory().find(address(ptr), count, current_index()), value, count);
    });
}

cudaError_t cudaMemset(void* ptr, int value, size_t count) {
    return cudaMemsetAsync(ptr, value, count, nullptr);
}

}  // extern "C"
}  // namespace ptxrun
