#include "tests/ptxrun/memory.hpp"

#include <charconv>
#include <cstring>
#include <utility>

namespace ptxrun {

std::string hex(u64 address) {
    std::array<char, 16> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), address, 16).ptr);
}

std::byte* within(std::span<std::byte> area, u64 offset, std::size_t bytes, const char* name) {
    if (offset <= area.size() && bytes <= area.size() - offset) return area.data() + offset;
    throw Fault{"out of bounds: " + std::to_string(bytes) + " bytes at offset " + std::to_string(offset) + " of " +
                name + " of " + std::to_string(area.size())};
}

void fill_with_poison(std::span<std::byte> bytes) {
    std::size_t i = 0;
    for (; i + 8 <= bytes.size(); i += 8) std::memcpy(&bytes[i], &poison, 8);
    for (; i < bytes.size(); ++i) bytes[i] = static_cast<std::byte>(poison >> i % 8 * 8);
}

Memory& memory() {
    static Memory& instance = *new Memory;  // outlives the program's own static objects
    return instance;
}

u64 Memory::allocate(std::size_t bytes, Space space, int card) {
    allocations_.push_back({std::vector<std::byte>(bytes), space, card});
    fill_with_poison(allocations_.back().bytes);
    return region_address(allocations_.size() - 1);
}

Memory::Allocation Memory::release(u64 address) {
    const u64 region = region_of(address);
    if (region >= allocations_.size() || address != region_address(region) ||
        allocations_[region].space != Space::global || allocations_[region].card == every_card) {
        throw Fault{"not a live allocation"};
    }
    return std::exchange(allocations_[region], {});
}

std::byte* Memory::find(u64 address, std::size_t bytes, int card) {
    if (const u64 region = region_of(address); region >= first_region && region < allocations_.size()) {
        if (allocations_[region].space == Space::generic) throw Fault{"use of freed memory at " + hex(address)};
        if (const int owner = allocations_[region].card; owner != card && owner != every_card)
            throw Fault{"card " + std::to_string(card) + " uses memory of card " + std::to_string(owner)};
        return within(allocations_[region].bytes, address - region_address(region), bytes, "an allocation");
    }
    if (auto entry = pinned.upper_bound(address); entry != pinned.begin()) {
        const auto [first, size] = *--entry;
        auto* const start = reinterpret_cast<std::byte*>(first);  // NOLINT(performance-no-int-to-ptr): it was one
        if (address - first < size) return within({start, size}, address - first, bytes, "pinned memory");
    }
    throw Fault{hex(address) + " is not a device address"};
}

bool Memory::is_constant(u64 address) const {
    return region_of(address) < allocations_.size() && allocations_[region_of(address)].space == Space::constant;
}

}  // namespace ptxrun
