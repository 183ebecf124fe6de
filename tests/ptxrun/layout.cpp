// nvcc orders blocks freely, so the lowest program counter is not always the thread that lags. This puts them in a
// weak topological order (Bourdoncle 1993) and ends each loop with a single jump back. Lanes then meet at every join,
// and no lane starts a loop's next pass before the others have finished this one.
#include <algorithm>
#include <functional>
#include <set>

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {
namespace {

struct Block {
    std::vector<Instruction> code;  // ends in a jump or an exit; targets name blocks
    std::vector<u32> successors;
    bool is_header = false;
    u32 start = 0, latch = 0;  // in the new order
};
using Blocks = std::map<u32, Block>;  // by their first instruction in the old order

Instruction jump(u32 target) {
    return {.flow = Flow::branch, .target = target, .cost = Cost::free};
}

Blocks split(const std::vector<Instruction>& code) {
    Blocks blocks{{0, {}}};
    for (u32 i = 0; i + 1 < code.size(); ++i) {
        if (code[i].flow == Flow::branch) blocks[code[i].target];
        if (code[i].flow == Flow::branch || code[i].flow == Flow::exit) blocks[i + 1];
    }
    for (auto& [first, block] : blocks) {
        u32 end = first;
        do block.code.push_back(code[end++]);
        while (end < code.size() && !blocks.contains(end));
        const Instruction& last = code[end - 1];
        if (last.guarded || (last.flow != Flow::branch && last.flow != Flow::exit)) block.code.push_back(jump(end));
        for (const Instruction& in : block.code) {
            if (in.flow == Flow::branch) block.successors.push_back(in.target);
        }
    }
    return blocks;
}

// Tarjan's strongly connected components, last first, without the edges back to enclosing loops' headers. Each
// starts with the block by which it was entered.
std::vector<std::vector<u32>> components(const Blocks& blocks, const std::set<u32>& region, u32 entry) {
    std::vector<std::vector<u32>> found;
    std::vector<u32> stack;
    std::map<u32, std::size_t> depth;
    const std::function<std::size_t(u32)> visit = [&](u32 block) {
        const std::size_t own = depth[block] = stack.size();
        std::size_t lowest = own;
        stack.push_back(block);
        for (u32 next : blocks.at(block).successors) {
            if (!region.contains(next) || blocks.at(next).is_header) continue;
            lowest = std::min(lowest, depth.contains(next) ? depth[next] : visit(next));
        }
        if (lowest < own) return lowest;
        for (u32 member : found.emplace_back(stack.begin() + own, stack.end())) depth[member] = SIZE_MAX;
        stack.resize(own);
        return SIZE_MAX;
    };
    visit(entry);
    return found;
}

void emit(Kernel& kernel, Blocks& blocks, const std::set<u32>& region, u32 entry) {
    auto order = components(blocks, region, entry);
    std::ranges::reverse(order);
    for (const std::vector<u32>& members : order) {
        const u32 first = members.front();
        Block& block = blocks.at(first);
        std::vector<Instruction>& code = kernel.code;
        if (!code.empty() && code.back().cost == Cost::free && code.back().flow == Flow::branch &&
            code.back().target == first && !block.is_header) {
            code.pop_back();
        }
        block.start = code.size();
        if (members.size() == 1 && (block.is_header || std::ranges::count(block.successors, first) == 0)) {
            code.insert(code.end(), block.code.begin(), block.code.end());
            continue;
        }
        block.is_header = true;
        emit(kernel, blocks, {members.begin(), members.end()}, first);
        block.latch = code.size();
        code.push_back(jump(first));
        kernel.loops.push_back({block.start, code.size()});
    }
}

}  // namespace

void lay_out(Kernel& kernel) {
    Blocks blocks = split(kernel.code);
    std::set<u32> all;
    for (const auto& [first, block] : blocks) all.insert(first);
    kernel.code.clear();
    emit(kernel, blocks, all, 0);
    for (u32 i = 0; i < kernel.code.size(); ++i) {
        Instruction& in = kernel.code[i];
        if (in.flow != Flow::branch) continue;
        const Block& block = blocks.at(in.target);
        in.target = block.start <= i && i < block.latch ? block.latch : block.start;
    }
}

}  // namespace ptxrun
