// AVX2 and AVX-512, as Intel's manual, volume 2, chapter 2, lays out their VEX and EVEX prefixes.
#include <utility>

#include "kernels/graph/assembler.hpp"

namespace pendula {
namespace {

class X86Assembler final : public Assembler {
  public:
    X86Assembler(bool is_512, bool is_f64) : is_512_(is_512), is_f64_(is_f64) {}

    int registers() const override { return is_512_ ? 32 : 16; }
    bool may_overwrite(Op /*op*/, int /*position*/) const override { return true; }

    bool reads_memory(Op op, int position) const override {
        if (op == Op::select || op == Op::shift_left || op == Op::shift_right) return false;
        return position == 1 || (op != Op::subtract && op != Op::divide && op != Op::less);
    }

    void load(int target, Address from) override { move(target, {.address = from}); }
    void store(Address to, int source) override { encode(packed(0x11), source, 0, {.address = to}); }

    void operate(Op op, int target, const std::array<Operand, 3>& operands) override {
        auto [a, b, c] = operands;
        if (op == Op::square_root) return encode(packed(0x51), target, 0, a);
        if (op == Op::select) return select(target, a.number, b, c);
        if (!a.is_register()) std::swap(a, b);  // the operation commutes
        switch (op) {
            case Op::add:
                return encode(packed(0x58), target, a.number, b);
            case Op::subtract:
                return encode(packed(0x5C), target, a.number, b);
            case Op::multiply:
                return encode(packed(0x59), target, a.number, b);
            case Op::divide:
                return encode(packed(0x5E), target, a.number, b);
            case Op::bit_and:
                return encode(packed(0x54), target, a.number, b);
            case Op::bit_or:
                return encode(packed(0x56), target, a.number, b);
            case Op::bit_xor:
                return encode(packed(0x57), target, a.number, b);
            case Op::less:
                return less(target, a.number, b);
            default:
                return fuse(op == Op::mul_add ? 0x08 : 0x0C, target, a, b, c);
        }
    }

    // vpslld, vpsllq, vpsrld or vpsrlq: the register field extends the opcode.
    void shift(Op op, int target, int source, int bits) override {
        encode({1, 1, is_512_ && is_f64_, is_f64_ ? 0x73 : 0x72}, op == Op::shift_left ? 6 : 2, target, {source});
        code.push_back(bits);
    }

    void finish() override { add_word(0xC377F8C5); }  // vzeroupper; ret

  private:
    struct Opcode {
        int map;     // 1 for 0F, 2 for 0F38, 3 for 0F3A
        int prefix;  // 0 for none, 1 for 66, 2 for F3
        bool is_wide;
        int byte;
    };

    // Of an instruction that ends in "ps" or "pd".
    Opcode packed(int byte) const { return {1, is_f64_ ? 1 : 0, is_512_ && is_f64_, byte}; }

    void move(int target, const Operand& from) { encode(packed(0x10), target, 0, from); }

    // One operand is also the result: the forms 231, 132 and 213 differ in which.
    void fuse(int low_digit, int target, Operand a, Operand b, const Operand& c) {
        const auto form = [&](int high_digit) { return Opcode{2, 1, is_f64_, high_digit | low_digit}; };
        if (b.number == target) std::swap(a, b);
        if (a.number == target && c.number != target)
            return c.is_register() ? encode(form(0x90), target, c.number, b) : encode(form(0xA0), target, b.number, c);
        if (c.number != target) move(target, c);
        encode(form(0xB0), target, a.number, b);
    }

    // AVX-512 compares into a mask register, from which vpmovm2d or vpmovm2q spreads the bits.
    void less(int target, int a, const Operand& b) {
        encode(packed(0xC2), is_512_ ? mask_register : target, a, b);
        code.push_back(0x11);  // less, and false for NaN
        if (is_512_) encode({2, 2, is_f64_, 0x38}, target, 0, {mask_register});
    }

    void select(int target, int mask, const Operand& if_true, const Operand& if_false) {
        if (is_512_) {
            encode({2, 2, is_f64_, 0x39}, mask_register, 0, {mask});                         // vpmovd2m or vpmovq2m
            encode({2, 1, is_f64_, 0x65}, target, if_false.number, if_true, mask_register);  // vblendm
        } else {
            encode({3, 1, false, is_f64_ ? 0x4B : 0x4A}, target, if_false.number, if_true);  // vblendv
            code.push_back(mask << 4);
        }
    }

    void encode(Opcode opcode, int first, int second, const Operand& third, int mask = 0) {
        constexpr std::array bank_registers{7, 6, 2, 1, 8};  // rdi, rsi, rdx, rcx, r8
        const int base = third.is_register() ? third.number : bank_registers.at(std::to_underlying(third.address.bank));
        const auto not_bit = [](int number, int bit) { return ~number >> bit & 1; };
        const int extensions = not_bit(first, 3) << 7 | not_bit(base, 4) << 6 | not_bit(base, 3) << 5 | opcode.map;
        const int middle = (opcode.is_wide ? 0x80 : 0) | (~second & 15) << 3 | 4 | opcode.prefix;
        if (is_512_) {
            add_bytes({0x62, extensions | not_bit(first, 4) << 4, middle, 0x40 | not_bit(second, 4) << 3 | mask});
        } else {
            add_bytes({0xC4, extensions, middle});
        }
        add_bytes({opcode.byte, (third.is_register() ? 0xC0 : 0x80) | (first & 7) << 3 | (base & 7)});
        if (!third.is_register()) add_word(third.address.offset);
    }

    void add_bytes(std::initializer_list<int> bytes) { code.insert(code.end(), bytes.begin(), bytes.end()); }

    static constexpr int mask_register = 1;
    bool is_512_, is_f64_;
};

}  // namespace

std::unique_ptr<Assembler> x86_assembler(InstructionSet set, Precision precision) {
    return std::make_unique<X86Assembler>(set == InstructionSet::avx512, precision == Precision::f64);
}

}  // namespace pendula
