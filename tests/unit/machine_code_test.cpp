// Each instruction set's code against the interpreter, whether or not this processor has that set.
#include <elf.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "kernels/graph/routine.hpp"
#include "tests/support/formulas.hpp"
#include "tests/support/scratch.hpp"

namespace pendula::testing {
namespace {

constexpr int tested_lanes = 32;

// With random values, and those at which a function has a case of its own.
template <class Real>
Block<Real> inputs_for(Dice& dice) {
    using Limits = std::numeric_limits<Real>;
    const std::array<Real, 10> specials{0,
                                        -Real(0),
                                        1,
                                        -1,
                                        Limits::denorm_min(),
                                        Limits::max(),
                                        Limits::infinity(),
                                        -Limits::infinity(),
                                        Limits::quiet_NaN(),
                                        1e6};
    Block<Real> inputs(2, tested_lanes);
    std::generate_n(inputs.row(0), 2 * tested_lanes,
                    [&] { return dice.below(6) == 0 ? dice.among(specials) : Real(dice.between(-3, 3)); });
    return inputs;
}

// `run` takes the program and its inputs, and fills its outputs.
template <class Real>
void expect_the_interpreters_bits(int rounds, const auto& run) {
    Dice dice(sizeof(Real));
    int numbers = 0;
    for (int round = 0; round < rounds; ++round) {
        // The sum of many formulas' products keeps more values alive than there are registers.
        const Graph graph;
        Terms parts;
        for (int count = round % 4 == 0 ? 40 : 1; count > 0; --count)
            parts.push_back(tape_of(random_formula(dice, round % 4 == 0 ? 1 : 4)).terms()[0]);
        Term sum;
        for (std::size_t i = 0; i < parts.size(); ++i) sum = sum + parts[i] * parts[parts.size() - 1 - i];
        const SharedProgram program(Tape({parts[0], sum}), sizeof(Real) == 4 ? Precision::f32 : Precision::f64);

        const Block<Real> inputs = inputs_for<Real>(dice);
        Block<Real> wanted(2, tested_lanes), got(2, tested_lanes);
        Routine<Real>(program, InstructionSet::scalar, tested_lanes)(inputs.row(0), inputs.row(0), wanted.row(0));
        run(program, inputs, got);
        for (int i = 0; i < 2 * tested_lanes; ++i) {
            const Real a = wanted.row(0)[i], b = got.row(0)[i];
            numbers += std::isfinite(a) ? 1 : 0;
            ASSERT_TRUE(std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b))
                << fmt::format("round {}: {} and {}", round, a, b);
        }
    }
    EXPECT_GT(numbers, rounds * tested_lanes);
}

void expect_the_interpreters_bits(int rounds, const auto& run) {
    expect_the_interpreters_bits<float>(rounds, run);
    expect_the_interpreters_bits<double>(rounds, run);
}

TEST(MachineCode, OfThisProcessorGivesTheInterpretersBits) {
    for (const CpuTarget& target : cpu_targets()) {
        if (target.set == InstructionSet::scalar) continue;
        expect_the_interpreters_bits(
            60, [&]<class Real>(const SharedProgram& program, const Block<Real>& inputs, Block<Real>& outputs) {
                Routine<Real>(program, target.set, tested_lanes)(inputs.row(0), inputs.row(0), outputs.row(0));
            });
    }
}

// An Arm program that runs the code on every vector, and writes the outputs.
std::string arm_program(const MachineCode& machine, std::string_view inputs) {
    constexpr std::uint32_t base = 0x400000, entry = 0x100, data = 0x10000, room = 0x100000;
    const auto bytes = static_cast<std::uint32_t>(inputs.size());
    const std::uint32_t constants = data + bytes, code = constants + machine.constants.size(), outputs = 2 * room;

    std::vector<std::uint32_t> words;
    const auto set = [&](std::uint32_t number, std::uint32_t value) {
        words.push_back(0xD2800000 | (value & 0xFFFF) << 5 | number);  // movz
        words.push_back(0xF2A00000 | (value >> 16) << 5 | number);     // movk
    };
    for (std::uint32_t offset = 0; offset < bytes / 2; offset += 16 * machine.vectors_at_once) {
        for (std::uint32_t number = 0;
             const std::uint32_t address : {data + offset, data, outputs + offset, 3 * room, constants, code})
            set(number++, base + address);
        words.push_back(0xD63F00A0);  // blr x5
    }
    for (const auto& [call, first] : {std::pair{64, 1}, {93, 0}}) {  // write, and exit
        set(8, call);
        set(0, first);
        set(1, base + outputs);
        set(2, bytes);
        words.push_back(0xD4000001);  // svc
    }

    const Elf64_Ehdr header{{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                            ET_EXEC,
                            EM_AARCH64,
                            EV_CURRENT,
                            base + entry,
                            sizeof(Elf64_Ehdr),
                            0,
                            0,
                            sizeof(Elf64_Ehdr),
                            sizeof(Elf64_Phdr),
                            1};
    const Elf64_Phdr segment{PT_LOAD, PF_R | PF_W | PF_X, 0, base, base, code + machine.code.size(), 4 * room, data};
    std::string file(code + machine.code.size(), '\0');
    const auto place = [&](std::size_t at, const auto& items) {
        std::memcpy(&file[at], items.data(), std::span(items).size_bytes());
    };
    place(0, std::array{header});
    place(sizeof header, std::array{segment});
    place(entry, words);
    place(data, inputs);
    place(constants, machine.constants);
    place(code, machine.code);
    return file;
}

TEST(MachineCode, ForNeonGivesThemUnderQemu) {
    expect_the_interpreters_bits(
        16, [&]<class Real>(const SharedProgram& program, const Block<Real>& inputs, Block<Real>& outputs) {
            const MachineCode machine(program, InstructionSet::neon, tested_lanes * sizeof(Real) / 16);
            const std::size_t bytes = 2 * tested_lanes * sizeof(Real);
            const std::string written =
                output_on("qemu-aarch64", arm_program(machine, {reinterpret_cast<const char*>(inputs.row(0)), bytes}));
            ASSERT_EQ(written.size(), bytes);
            std::memcpy(outputs.row(0), written.data(), bytes);
        });
}

// QEMU lacks AVX-512. So binutils decodes the code, and this does to one lane what each instruction's name says.
template <class Real>
class ListingRunner {
  public:
    using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

    // Each line of the listing has a name and its operands, in Intel's order.
    static void run(const std::vector<std::vector<std::string>>& lines, std::map<std::string, std::byte*> banks) {
        ListingRunner runner;
        runner.banks_ = std::move(banks);
        for (const std::vector<std::string>& line : lines) {
            if (line.size() > 1) runner.write(line[1], runner.result_of(line));
        }
    }

  private:
    std::byte* address_of(const std::string& operand) {
        const std::vector<std::string> parts = split(operand.substr(std::strlen("ZMMWORD PTR [")), '+');
        return banks_.at(parts.at(0)) + std::stoi(parts.at(1), nullptr, 16);
    }

    Bits read(const std::string& operand) {
        if (operand.starts_with("0x")) return std::stoi(operand, nullptr, 16);
        if (!operand.starts_with("ZMMWORD")) return registers_.at(operand);
        Bits bits = 0;
        std::memcpy(&bits, address_of(operand), sizeof bits);
        return bits;
    }

    void write(const std::string& operand, Bits bits) {
        if (operand.starts_with("ZMMWORD")) return void(std::memcpy(address_of(operand), &bits, sizeof bits));
        EXPECT_TRUE(operand.starts_with("zmm") || operand == "k1") << operand;
        registers_[operand.substr(0, operand.find('{'))] = bits;
    }

    Bits result_of(const std::vector<std::string>& line) {
        const auto bits = [&](std::size_t which) { return read(line.at(which)); };
        const auto real = [&](std::size_t which) { return std::bit_cast<Real>(bits(which)); };
        const auto is = [&](const char* stem) {
            return line[0] == fmt::format("v{}p{}", stem, sizeof(Real) == 4 ? 's' : 'd');
        };
        const auto is_whole = [&](const char* form) {
            return line[0] == replaced(form, "*", sizeof(Real) == 4 ? "d" : "q");
        };

        if (is("movu")) return bits(2);
        if (is("and")) return bits(2) & bits(3);
        if (is("or")) return bits(2) | bits(3);
        if (is("xor")) return bits(2) ^ bits(3);
        if (is("cmplt_oq")) return real(2) < real(3) ? 1 : 0;
        if (is("blendm")) return line[1].ends_with("{k1}") && read("k1") != 0 ? bits(3) : bits(2);
        if (is_whole("vpmovm2*")) return Bits{0} - bits(2);
        if (is_whole("vpmov*2m")) return bits(2) >> (8 * sizeof(Real) - 1);
        if (is_whole("vpsll*")) return bits(2) << bits(3);
        if (is_whole("vpsrl*")) return bits(2) >> bits(3);
        if (is("add")) return std::bit_cast<Bits>(real(2) + real(3));
        if (is("sub")) return std::bit_cast<Bits>(real(2) - real(3));
        if (is("mul")) return std::bit_cast<Bits>(real(2) * real(3));
        if (is("div")) return std::bit_cast<Bits>(real(2) / real(3));
        if (is("sqrt")) return std::bit_cast<Bits>(std::sqrt(real(2)));
        for (const std::string form : {"132", "213", "231"}) {
            const auto part = [&](int place) { return real(form[place] - '0'); };
            if (is(("fmadd" + form).c_str())) return std::bit_cast<Bits>(std::fma(part(0), part(1), part(2)));
            if (is(("fnmadd" + form).c_str())) return std::bit_cast<Bits>(std::fma(-part(0), part(1), part(2)));
        }
        throw std::runtime_error("an unknown instruction: " + join(line, " "));
    }

    std::map<std::string, std::byte*> banks_;
    std::map<std::string, Bits> registers_;
};

#ifdef __x86_64__
TEST(MachineCode, ForAvx512DecodesToWhatGivesThem) {
    expect_the_interpreters_bits(
        8, [&]<class Real>(const SharedProgram& program, Block<Real> inputs, Block<Real>& outputs) {
            MachineCode machine(program, InstructionSet::avx512, tested_lanes * sizeof(Real) / 64);
            const std::string listing = output_on("objdump -D -b binary -m i386:x86-64 -M intel --no-show-raw-insn",
                                                  as_text(std::as_bytes(std::span(machine.code))));
            std::vector<std::vector<std::string>> lines;
            for (const std::string& line : split(listing, '\n')) {
                if (!line.contains('\t')) continue;
                std::string text = line.substr(line.find('\t') + 1);
                if (text.contains(' ')) text[text.find(' ')] = ',';
                lines.push_back(split(text, ','));
            }
            ASSERT_EQ(lines.back()[0], "ret");

            std::vector<std::byte> spills(machine.spill_bytes);
            for (int lane = 0; lane < tested_lanes; ++lane) {
                if (lane * sizeof(Real) / 64 % machine.vectors_at_once != 0) continue;  // done with an earlier vector
                const auto bytes = [](auto* pointer) { return reinterpret_cast<std::byte*>(pointer); };
                ListingRunner<Real>::run(lines, {{"rdi", bytes(inputs.row(0) + lane)},
                                                 {"rdx", bytes(outputs.row(0) + lane)},
                                                 {"rcx", spills.data()},
                                                 {"r8", bytes(machine.constants.data())}});
            }
        });
}
#endif

TEST(MachineCode, IsNeverWritableAndExecutableAtOnce) {
    if (cpu_targets().size() == 1) GTEST_SKIP() << "this processor runs the interpreter";
    const SharedProgram program(tape_of("sin(x)*y"), Precision::f64);
    const Routine<double> routine(program, cpu_targets().front().set, tested_lanes);
    std::ifstream maps("/proc/self/maps");
    int generated = 0;
    for (std::string line; std::getline(maps, line);) {
        EXPECT_FALSE(line.contains(" rwx")) << line;
        generated += line.contains(" r-xp 00000000 00:00 0") && !line.contains('[') ? 1 : 0;
    }
    EXPECT_GT(generated, 0);
}

}  // namespace
}  // namespace pendula::testing
