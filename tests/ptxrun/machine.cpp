// Runs a grid: blocks in order, a block's warps in turn, and of a warp the lanes at the lowest program counter.
#include "tests/ptxrun/machine.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <print>

#include "tests/ptxrun/memory.hpp"

namespace ptxrun {
namespace {

struct Place {
    Shape grid, block, block_index;
    u32 thread;
};

std::optional<u32> special_register(Text name, const Place& place) {
    const u32 lane = place.thread % warp_size;
    if (name.size() > 2 && name[name.size() - 2] == '.' && name.back() >= 'x' && name.back() <= 'z') {
        const int axis = name.back() - 'x';
        const auto [x, y, z] = place.block;
        name.remove_suffix(2);
        if (name == "%tid") return Shape{place.thread % x, place.thread / x % y, place.thread / x / y}[axis];
        if (name == "%ntid") return place.block[axis];
        if (name == "%ctaid") return place.block_index[axis];
        if (name == "%nctaid") return place.grid[axis];
        return std::nullopt;
    }
    if (name == "%laneid") return lane;
    if (name == "%warpid") return place.thread / warp_size;
    if (name == "%lanemask_eq") return 1U << lane;
    if (name == "%lanemask_lt") return (1U << lane) - 1;
    if (name == "%lanemask_le") return (2U << lane) - 1;
    if (name == "%lanemask_gt") return -(2U << lane);
    if (name == "%lanemask_ge") return -(1U << lane);
    return std::nullopt;
}

void start(Warp& warp, const Kernel& kernel, Place place, u32 threads) {
    fill_with_poison(std::as_writable_bytes(std::span(warp.registers)));
    fill_with_poison(warp.local);
    warp.pc = {};
    warp.alive = threads - warp.first_thread >= warp_size ? ~0U : (1U << (threads - warp.first_thread)) - 1;
    for (const auto& [row, value] : kernel.constants) {
        for (int lane = 0; lane < warp_size; ++lane) warp.set(row, lane, value);
    }
    for_each_lane(warp.alive, [&](int lane) {
        place.thread = warp.first_thread + lane;
        for (const auto& [name, row] : kernel.special_registers) warp.set(row, lane, *special_register(name, place));
    });
}

// Whether every living lane that the instruction names has come to it.
bool has_gathered(Warp& warp, const Instruction& in, Mask mask) {
    Mask named = 0;
    for_each_lane(mask, [&](int lane) {
        const Mask members = warp.get(in.members, lane);
        if (!(members >> lane & 1)) throw Fault{"lane " + std::to_string(lane) + " is not in its own member mask"};
        named |= members;
    });
    return (named & warp.alive & ~mask) == 0;
}

Mask lanes_past_guard(Warp& warp, const Instruction& in) {
    if (!in.guarded) return ~0U;
    return in.guard_negated ? ~warp.lanes_where(in.guard) : warp.lanes_where(in.guard);
}

// Runs the `active` lanes from `pc` until they part, wait, or come to `limit`, where other lanes are.
void run_together(Warp& warp, Instruction* code, Mask active, u32 pc, u32 limit) {
    const auto move = [&](Mask lanes, u32 to) { for_each_lane(lanes, [&](int lane) { warp.pc[lane] = to; }); };
    const int width = std::popcount(active);
    try {
        for (int passes = 0; pc < limit;) {
            Instruction& in = code[pc];
            const Mask mask = active & lanes_past_guard(warp, in);
            if (in.flow == Flow::gather && !has_gathered(warp, in, mask)) {
                warp.gathering |= active;
                break;
            }
            ++in.issued;
            in.lanes += width;
            if (mask != 0 && in.flow <= Flow::gather) in.run(warp, in, mask);
            if (mask == 0 || in.flow <= Flow::gather) {
                ++pc;
            } else if (in.flow == Flow::branch && mask == active) {
                if (in.target <= pc) ++passes;
                const bool yields = in.target <= pc && (warp.gathering != 0 || passes == 1024);
                pc = in.target;
                if (yields) break;
            } else {
                move(active, pc + 1);
                if (in.flow == Flow::branch) move(mask, in.target);
                if (in.flow == Flow::barrier) warp.at_barrier |= mask;
                if (in.flow == Flow::exit) {
                    warp.alive &= ~mask;
                    warp.gathering = 0;  // they may have been waiting for these
                }
                return;
            }
        }
    } catch (const Fault& fault) {
        throw Fault{fault.message + ", in `" + std::string(code[pc].text) + "`"};
    }
    move(active, pc);
}

// Gives the warp a turn, short enough that it cannot starve another for which it spins. False if it cannot move.
bool take_turn(Warp& warp, Kernel& kernel) {
    for (int stretch = 0; stretch < 256; ++stretch) {
        const Mask free = warp.alive & ~warp.at_barrier;
        u32 pc = ~0U;
        for_each_lane(free & ~warp.gathering, [&](int lane) { pc = std::min(pc, warp.pc[lane]); });
        if (pc == ~0U) return stretch > 0;
        Mask active = 0;
        u32 limit = ~0U;
        for_each_lane(free, [&](int lane) {
            if (warp.pc[lane] == pc) active |= 1U << lane;
            if (warp.pc[lane] > pc) limit = std::min(limit, warp.pc[lane]);
        });
        warp.gathering &= ~active;
        run_together(warp, kernel.code.data(), active, pc, limit);
    }
    return true;
}

void run_block(std::vector<Warp>& warps, Kernel& kernel) {
    while (std::ranges::any_of(warps, &Warp::alive)) {
        bool moved = false;
        for (Warp& warp : warps) moved |= take_turn(warp, kernel);
        if (moved) continue;
        std::optional<u32> barrier;
        for (Warp& warp : warps) {
            if (warp.gathering != 0) {
                const Text text = kernel.code[warp.pc[std::countr_zero(warp.gathering)]].text;
                throw Fault{"deadlock: some members never come to `" + std::string(text) + "`"};
            }
            for_each_lane(warp.at_barrier, [&](int lane) {
                if (barrier.value_or(warp.pc[lane]) != warp.pc[lane]) throw Fault{"threads wait at different barriers"};
                barrier = warp.pc[lane];
            });
            warp.at_barrier = 0;
        }
    }
}

}  // namespace

void stop(const std::string& message) {
    std::fflush(nullptr);
    std::println(stderr, "ptxrun: {}", message);
    std::_Exit(70);
}

Mask Warp::lanes_where(Operand predicate) {
    Mask mask = 0;
    for (u32 lane = 0; lane < warp_size; ++lane) mask |= (row<u32>(predicate)[lane] & 1) << lane;
    return mask;
}

std::byte* Warp::access(const Instruction& in, int lane, bool writes) try {
    const std::size_t bytes = in.type.bytes() * in.count;
    u64 address = get(in.operands[0], lane) + in.offset;
    if (!in.operands[0].wide) address = static_cast<u32>(address);
    Space space = in.space;
    for (Space windowed : {Space::param, Space::shared, Space::local}) {
        if (in.space == Space::generic && region_of(address) == static_cast<u64>(windowed)) space = windowed;
    }
    if (space != in.space) address -= window(space);

    std::byte* data = nullptr;
    if (space == Space::local) {
        const std::size_t each = local.size() / warp_size;
        data = within(std::span(local).subspan(lane * each, each), address, bytes, "local memory");
    } else if (space == Space::shared) {
        data = within(shared, address, bytes, "shared memory");
    } else if (space == Space::param) {
        if (writes) throw Fault{"write to a kernel's parameters"};
        data = within(param, address, bytes, "parameters");
    } else {
        data = memory().find(address, bytes, card);
        if (writes && memory().is_constant(address)) throw Fault{"write to constant memory"};
    }
    if ((address & (bytes - 1)) != 0) throw Fault{"misaligned: " + std::to_string(bytes) + " bytes at " + hex(address)};
    return data;
} catch (const Fault& fault) {
    throw Fault{"thread " + std::to_string(first_thread + lane) + ": " + fault.message};
}

void run(Kernel& kernel, const Launch& launch) {
    const auto& [card, grid, block, parameters, dynamic_shared] = launch;
    const u32 threads = block[0] * block[1] * block[2];
    std::vector<std::byte> shared(kernel.shared_bytes + dynamic_shared);
    std::vector<Warp> warps;
    for (u32 first = 0; first < threads; first += warp_size) {
        warps.push_back({.registers = std::vector<Warp::Line>(kernel.register_bytes / sizeof(Warp::Line)),
                         .local = std::vector<std::byte>(kernel.local_bytes * warp_size),
                         .shared = shared,
                         .param = parameters,
                         .first_thread = first,
                         .card = card});
    }
    for (u64 i = 0; i < u64{grid[0]} * grid[1] * grid[2]; ++i) {
        const Shape index{static_cast<u32>(i % grid[0]), static_cast<u32>(i / grid[0] % grid[1]),
                          static_cast<u32>(i / grid[0] / grid[1])};
        fill_with_poison(shared);
        for (Warp& warp : warps) start(warp, kernel, {grid, block, index}, threads);
        try {
            run_block(warps, kernel);
        } catch (const Fault& fault) {
            stop(kernel.name + ": block " + std::to_string(i) + ": " + fault.message);
        }
    }
    ++kernel.launches;
}

bool is_special_register(Text name) {
    return special_register(name, {.block = {1, 1, 1}}).has_value();
}

}  // namespace ptxrun
