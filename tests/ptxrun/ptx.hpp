// A PTX module, and its kernels in the decoded form that a warp runs.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ptxrun {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
using Text = std::string_view;
using Mask = u32;  // one bit a lane

inline constexpr int warp_size = 32;
inline constexpr u64 poison = 0x7ff5a5a5'7ff5a5a5;  // a NaN in either precision, and far out of range as an index

// Prints the message and ends the process.
[[noreturn]] void stop(const std::string& message);

// Thrown where the kernel and the instruction at fault are not known, and caught where they are.
struct Fault {
    std::string message;
};

inline std::string in_ticks(Text text) {
    return std::string("`").append(text).append("`");
}

enum class Space : std::uint8_t { generic, global, constant, param, shared, local };

struct Type {
    char kind = 0;  // b, u, s, f, p for a predicate, or 0 for none
    int bits = 0;

    static Type named(Text name);
    bool exists() const { return kind != 0; }
    int bytes() const { return bits / 8; }
};

// A row of the register file, with one 32-bit or 64-bit slot a lane. Immediates and special registers are rows too.
struct Operand {
    u32 offset = 0;  // in bytes; the row at 0 takes results that nobody wants
    bool wide = false;
};

struct Warp;
struct Instruction;
using Handler = void (*)(Warp&, const Instruction&, Mask);

enum class Flow : std::uint8_t { next, gather, branch, barrier, exit };  // a gather waits for the lanes in `members`
enum class Cost : std::uint8_t { free, plain, f64, f64_division };       // free: a jump that the layout added

struct Instruction {
    Handler run = nullptr;
    Flow flow = Flow::next;
    bool guarded = false, guard_negated = false, flush = false, saturate = false;
    Operand guard;
    u64 issued = 0, lanes = 0;  // counters: warps that came here, and their active lanes
    std::array<Operand, 6> operands;
    Operand members;
    u32 target = 0;
    Handler inner = nullptr;  // what `run` calls once it has set `rounding`
    int rounding = 0;
    int count = 1;  // of a vector's elements
    Text variant;   // the modifier that picks the operation, such as `bfly`
    Type type, source_type;
    Space space = Space::generic;
    u64 offset = 0;  // added to an address; for a vote, the lanes whose predicate is negated
    Cost cost = Cost::plain;
    Text text;
};

struct Range {
    std::size_t begin, end;
};

struct Kernel {
    std::string name;
    std::vector<Instruction> code;  // with every call inlined
    std::vector<Range> loops;
    std::vector<Range> parameters;
    std::vector<std::pair<Operand, u64>> constants;
    std::map<Text, Operand> special_registers;
    u32 register_bytes = 8 * warp_size;
    std::size_t param_bytes = 0, shared_bytes = 0, local_bytes = 0, dynamic_shared_limit = 0;
    u64 max_threads = 1024;
    std::vector<u64> required_shape;
    int architecture = 0;
    u64 launches = 0;
};

struct Variable {
    Text name;
    Space space = Space::generic;
    Type type;
    std::size_t bytes = 0, alignment = 1;
    u64 address = 0;
};

struct Module {
    explicit Module(std::string ptx);
    Kernel* kernel(Text name);  // decodes it on first use; null if there is none

    std::string source;
    std::vector<Text> tokens;
    int architecture = 0;
    std::map<Text, std::size_t> functions;  // where each starts in `tokens`
    std::map<Text, Variable> variables;
    std::map<Text, std::unique_ptr<Kernel>> kernels;
};

// An instruction as written. An argument is a name or a number, a {vector}, a pair a|b, or an [address+offset].
struct Statement {
    struct Argument {
        std::vector<Text> items;
        u64 offset = 0;
        bool negated = false;
    };
    Text opcode;
    std::vector<Text> modifiers;
    std::vector<Argument> arguments;
};

// The names that a statement can see.
struct Names {
    virtual ~Names() = default;
    virtual Operand operand(Text name, Type type) = 0;
    virtual Space space_of(Text name) = 0;  // generic unless it names a variable
};

// Reads the kernel whose name is token `position` of the module.
void compile(Module& module, std::size_t position, Kernel& kernel);

void decode(Statement statement, Names& names, Instruction& instruction);

// Orders the code so that running the lowest program counter first reconverges a warp, and lists the loops.
void lay_out(Kernel& kernel);

}  // namespace ptxrun
