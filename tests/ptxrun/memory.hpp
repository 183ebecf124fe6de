// The memory of all the cards, in one range of addresses, as under unified addressing.
#pragma once

#include <span>

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {

// Every allocation, and every space's window, has a region of addresses to itself, which is never used again. No
// region is a valid host address, so host code that follows a device pointer crashes.
inline constexpr int region_bits = 36;
constexpr u64 region_address(u64 region) {
    return (u64{1} << 62) + (region << region_bits);
}
constexpr u64 window(Space space) {
    return space >= Space::param ? region_address(static_cast<u64>(space)) : 0;
}

constexpr u64 region_of(u64 address) {
    return (address - region_address(0)) >> region_bits;
}

class Memory {
  public:
    static constexpr int every_card = -1;  // owns a module's variables

    struct Allocation {
        std::vector<std::byte> bytes;
        Space space = Space::generic;  // generic once freed
        int card = every_card;
    };

    u64 allocate(std::size_t bytes, Space space, int card = every_card);
    Allocation release(u64 address);

    static bool is_on_device(u64 address) { return address >> 62 == 1; }

    // Throws unless the bytes lie in one live allocation that the card may use.
    std::byte* find(u64 address, std::size_t bytes, int card);
    bool is_constant(u64 address) const;

    std::map<u64, std::size_t> pinned;  // host memory that kernels may use too

  private:
    static constexpr std::size_t first_region = 8;  // after the windows
    std::vector<Allocation> allocations_{first_region};
};

Memory& memory();
void fill_with_poison(std::span<std::byte> bytes);

// Throws unless the bytes lie inside the area.
std::byte* within(std::span<std::byte> area, u64 offset, std::size_t bytes, const char* name);

std::string hex(u64 address);

}  // namespace ptxrun
