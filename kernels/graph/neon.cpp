// Arm's Advanced SIMD, as chapter C7 of the A-profile manual encodes it.
#include <utility>

#include "kernels/graph/assembler.hpp"

namespace pendula {
namespace {

class NeonAssembler final : public Assembler {
  public:
    explicit NeonAssembler(bool is_f64) : element_bits_(is_f64 ? 64 : 32), size_field_(is_f64 ? 1U << 22 : 0) {}

    int registers() const override { return 24; }
    bool reads_memory(Op /*op*/, int /*position*/) const override { return false; }

    bool may_overwrite(Op op, int position) const override {
        return op == Op::select ? position == 0 : operand_count(op) < 3 || position == 2;
    }

    void load(int target, Address from) override { access(0x3DC00000, target, from); }
    void store(Address to, int source) override { access(0x3D800000, source, to); }

    void operate(Op op, int target, const std::array<Operand, 3>& operands) override {
        const int a = operands[0].number, b = operands[1].number, c = operands[2].number;
        switch (op) {
            case Op::add:
                return encode(0x4E20D400 | size_field_, target, a, b);
            case Op::subtract:
                return encode(0x4EA0D400 | size_field_, target, a, b);
            case Op::multiply:
                return encode(0x6E20DC00 | size_field_, target, a, b);
            case Op::divide:
                return encode(0x6E20FC00 | size_field_, target, a, b);
            case Op::square_root:
                return encode(0x6EA1F800 | size_field_, target, a);
            case Op::less:
                return encode(0x6EA0E400 | size_field_, target, b, a);  // fcmgt
            case Op::bit_and:
                return encode(0x4E201C00, target, a, b);
            case Op::bit_or:
                return encode(orr, target, a, b);
            case Op::bit_xor:
                return encode(0x6E201C00, target, a, b);
            case Op::select:
                move(target, a);
                return encode(0x6E601C00, target, b, c);  // bsl
            default:
                move(target, c);
                return encode((op == Op::mul_add ? 0x4E20CC00 : 0x4EA0CC00) | size_field_, target, a, b);  // fmla, fmls
        }
    }

    void shift(Op op, int target, int source, int bits) override {
        encode(op == Op::shift_left ? 0x4F005400 | (element_bits_ + bits) << 16
                                    : 0x6F000400 | (2 * element_bits_ - bits) << 16,
               target, source);
    }

    void finish() override { add_word(0xD65F03C0); }  // ret

  private:
    static constexpr std::uint32_t orr = 0x4EA01C00;

    // A callee would have to save v8 to v15.
    static std::uint32_t vector_register(int number) { return number < 8 ? number : number + 8; }

    void encode(std::uint32_t opcode, int target, int first, int second = 0) {
        add_word(opcode | vector_register(second) << 16 | vector_register(first) << 5 | vector_register(target));
    }

    void move(int target, int source) {
        if (target != source) encode(orr, target, source, source);
    }

    // An instruction reaches 64 KiB from its base, so a farther address is first formed in x9.
    void access(std::uint32_t opcode, int vector, Address address) {
        constexpr std::uint32_t scratch = 9;
        std::uint32_t base = std::to_underlying(address.bank), offset = address.offset;
        for (; offset >= 1U << 16; base = scratch) {
            const std::uint32_t pages = std::min(offset >> 12, 0xFFFU);
            add_word(0x91400000 | pages << 10 | base << 5 | scratch);  // add
            offset -= pages << 12;
        }
        add_word(opcode | offset / 16 << 10 | base << 5 | vector_register(vector));
    }

    std::uint32_t element_bits_, size_field_;
};

}  // namespace

std::unique_ptr<Assembler> neon_assembler(Precision precision) {
    return std::make_unique<NeonAssembler>(precision == Precision::f64);
}

}  // namespace pendula
