// Picks the handler and the operands of a statement. It is accepted only if all its modifiers were understood.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <utility>

#include "tests/ptxrun/handlers.hpp"
#include "tests/ptxrun/lanewise.hpp"
#include "tests/ptxrun/memory.hpp"

namespace ptxrun {
namespace {

__extension__ using i128 = __int128;
__extension__ using u128 = unsigned __int128;

class Decoder {
  public:
    Decoder(Statement& statement, Names& names, Instruction& in) : statement_(statement), names_(names), in_(in) {}

    void decode() {
        for (Type* type : {&in_.type, &in_.source_type}) {
            const auto found =
                std::ranges::find_if(statement_.modifiers, [](Text m) { return Type::named(m).exists(); });
            if (found != statement_.modifiers.end()) *type = Type::named(take({*found}));
        }
        if (!(control() || moves() || memory_access() || collective() || arithmetic()))
            throw Fault{"unknown instruction"};
        if (!statement_.modifiers.empty()) throw Fault{"unknown modifier ." + std::string(statement_.modifiers[0])};
        if (used_ != statement_.arguments.size()) throw Fault{"too many operands"};
        if (in_.rounding != FE_TONEAREST) in_.inner = std::exchange(in_.run, with_rounding);
    }

  private:
    bool is(Text opcode) const { return statement_.opcode == opcode; }

    // Removes and returns the first of these modifiers that is present.
    Text take(std::initializer_list<Text> choices) {
        for (Text choice : choices) {
            const auto found = std::ranges::find(statement_.modifiers, choice);
            if (found == statement_.modifiers.end()) continue;
            statement_.modifiers.erase(found);
            return choice;
        }
        return {};
    }
    bool has(Text modifier) { return !take({modifier}).empty(); }
    bool choose(std::initializer_list<Text> variants) { return !(in_.variant = take(variants)).empty(); }

    void take_rounding(std::initializer_list<Text> choices) {
        const char mode = choose(choices) ? in_.variant[1] : 'n';
        in_.rounding = mode == 'z' ? FE_TOWARDZERO : mode == 'm' ? FE_DOWNWARD : mode == 'p' ? FE_UPWARD : FE_TONEAREST;
    }

    const Statement::Argument& argument() {
        return used_ < statement_.arguments.size() ? statement_.arguments[used_++] : throw Fault{"too few operands"};
    }
    Operand scalar(Type type) {
        const Statement::Argument& next = argument();
        if (next.items.size() != 1 || next.negated) throw Fault{"unknown form of operand"};
        return names_.operand(next.items[0], type);
    }
    void vector(Type type) {
        const std::vector<Text>& items = argument().items;
        if (std::ssize(items) != in_.count || in_.count > 4) throw Fault{"wrong length of vector"};
        for (int i = 0; i < in_.count; ++i) in_.operands[i + 1] = names_.operand(items[i], type);
    }
    void address() {
        const Statement::Argument& next = argument();
        in_.operands[0] = names_.operand(next.items.at(0), {'u', 64});
        in_.offset = next.offset;
        if (const Space space = names_.space_of(next.items[0]); space != Space::generic) in_.space = space;
    }
    Space take_space() {
        take({"nc"});
        if (has("global")) return Space::global;
        if (has("const")) return Space::constant;
        if (has("local")) return Space::local;
        if (choose({"param", "param::entry", "param::func"})) return Space::param;
        return choose({"shared", "shared::cta"}) ? Space::shared : Space::generic;
    }
    void take_ordering() {  // one thread runs at a time, which satisfies any order
        take({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc"});
        take({"cta", "gpu", "gl", "sys"});
    }

    bool use(Handler handler, Flow flow = Flow::next) {
        in_.run = handler;
        in_.flow = flow;
        if (flow == Flow::gather) in_.members = scalar({'b', 32});
        return true;
    }

    // Takes the operands' types from the function's signature.
    template <class Function>
    bool compute(Function) {
        return [this]<class Result, class... Sources>(Result (Function::*)(Sources...) const) {
            int i = 0;
            for (Type type : {type_of<Result>, type_of<Sources>...}) {
                in_.operands[i] = scalar(type);
                if (in_.operands[i++].wide != (type.bits == 64)) throw Fault{"operand of the wrong width"};
            }
            return use(lanewise<Function, Result, Sources...>);
        }(&Function::operator());
    }

    bool control() {
        if (is("exit")) return use(nothing, Flow::exit);
        if (is("trap")) return use([](Warp&, const Instruction&, Mask) { throw Fault{"trap"}; });
        if (is("nanosleep")) scalar(in_.type);
        if (is("membar") || is("fence")) take_ordering();
        if (is("nanosleep") || is("membar") || is("fence")) return use(nothing);
        if (is("griddepcontrol")) return choose({"wait", "launch_dependents"}) && use(nothing);
        if (!(is("bar") || is("barrier")) || !has("sync")) return false;
        if (has("warp")) return use(nothing, Flow::gather);
        take({"cta"});
        take({"aligned"});
        scalar({'u', 32});
        return use(nothing, Flow::barrier);
    }

    bool moves() {
        const Type type = in_.type;
        if (is("cvt") && in_.source_type.exists()) {
            take_rounding({"rn", "rz", "rm", "rp", "rni", "rzi", "rmi", "rpi"});
            in_.flush = has("ftz");
            in_.saturate = has("sat");
            for (Type side : {type, in_.source_type}) {
                if (side.kind == 'f' && side.bits == 64) in_.cost = Cost::f64;
            }
            in_.operands = {scalar(type), scalar(in_.source_type)};
            return use(convert);
        }
        if (is("cvta") && type.bits == 64) {
            const bool to_space = has("to");
            const u64 base = window(take_space());
            in_.offset = to_space ? -base : base;
            in_.operands = {scalar(type), scalar(type)};
            return use([](Warp& warp, const Instruction& in, Mask mask) {
                for_each_lane(mask,
                              [&](int i) { warp.set(in.operands[0], i, warp.get(in.operands[1], i) + in.offset); });
            });
        }
        if (is("mov") && statement_.arguments.size() == 2) {
            const bool unpacks = statement_.arguments[0].items.size() > 1;
            if (unpacks) std::swap(statement_.arguments[0], statement_.arguments[1]);
            in_.count = statement_.arguments[1].items.size();
            if (in_.count > 1) {
                in_.operands[0] = scalar(type);
                vector({'b', type.bits / in_.count});
                return use(unpacks ? unpack : pack);
            }
            if (type.kind == 'p') return compute([](bool a) { return a; });
            return type.bits == 64 ? compute([](u64 a) { return a; }) : compute([](u32 a) { return a; });
        }
        if (!is("selp")) return false;
        if (type.bits == 64) return compute([](u64 a, u64 b, bool c) { return c ? a : b; });
        return compute([](u32 a, u32 b, bool c) { return c ? a : b; });
    }

    bool memory_access() {
        if (!(is("ld") || is("st") || is("atom") || is("red")) || !in_.type.exists()) return false;
        in_.space = take_space();
        take_ordering();
        if (is("ld") || is("st")) {
            take({"ca", "cg", "cs", "cv", "lu", "wb", "wt"});  // hints for caches
            in_.count = has("v2") ? 2 : has("v4") ? 4 : 1;
            if (is("st")) address();
            vector(in_.type);
            if (is("ld")) address();
            return use(is("ld") ? load : store);
        }
        if (!choose({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"})) return false;
        if (in_.type.kind == 'f' && in_.variant != "add") return false;
        if (is("atom")) in_.operands[1] = scalar(in_.type);
        address();
        in_.operands[2] = scalar(in_.type);
        if (in_.variant == "cas") in_.operands[3] = scalar(in_.type);
        return use(atomic);
    }

    bool collective() {
        if (is("activemask")) {
            in_.operands[0] = scalar(in_.type);
            return use([](Warp& warp, const Instruction& in, Mask mask) {
                for_each_lane(mask, [&](int lane) { warp.set(in.operands[0], lane, mask); });
            });
        }
        if (is("shfl") && has("sync") && choose({"up", "down", "bfly", "idx"})) {
            const std::vector<Text>& results = argument().items;
            in_.operands = {names_.operand(results.at(0), in_.type), scalar(in_.type), scalar(in_.type),
                            scalar(in_.type), names_.operand(results.size() > 1 ? results[1] : "_", type_of<bool>)};
            return use(shuffle, Flow::gather);
        }
        if (is("vote") && has("sync") && choose({"all", "any", "uni", "ballot"})) {
            in_.operands[0] = scalar(in_.type);
            const Statement::Argument& predicate = argument();
            in_.operands[1] = names_.operand(predicate.items.at(0), type_of<bool>);
            in_.offset = predicate.negated ? ~0U : 0;
            return use(vote, Flow::gather);
        }
        const bool reduces = is("redux") && in_.type.kind != 'f' && choose({"add", "min", "max", "and", "or", "xor"});
        if (!(reduces || (is("match") && choose({"any"}))) || !has("sync")) return false;
        in_.operands = {scalar({'b', 32}), scalar(in_.type)};
        return use(reduce, Flow::gather);
    }

    bool arithmetic() {
        const auto [kind, bits] = in_.type;
        if (in_.source_type.exists()) return false;
        if (kind == 'p') return is("not") ? compute([](bool a) { return !a; }) : logic<bool>();
        if (kind == 'f') return bits == 32 ? floating<float>() : floating<double>();
        if (bits == 16) return kind == 's' ? integer<std::int16_t, i32>() : integer<std::uint16_t, u32>();
        if (bits == 32) return kind == 's' ? integer<i32, i64>() : integer<u32, u64>() || words();
        return bits == 64 && (kind == 's' ? integer<i64, i128>() : integer<u64, u128>());
    }

    template <class T>
    bool logic() {
        if (is("and")) return compute([](T a, T b) -> T { return a & b; });
        if (is("or")) return compute([](T a, T b) -> T { return a | b; });
        return is("xor") && compute([](T a, T b) -> T { return a ^ b; });
    }

    template <class T>
    bool comparison() {
        if (has("eq")) return compute([](T a, T b) { return a == b; });
        if (has("ne")) return compute([](T a, T b) { return a < b || a > b; });
        if (choose({"lt", "lo"})) return compute([](T a, T b) { return a < b; });
        if (choose({"le", "ls"})) return compute([](T a, T b) { return a <= b; });
        if (choose({"gt", "hi"})) return compute([](T a, T b) { return a > b; });
        if (choose({"ge", "hs"})) return compute([](T a, T b) { return a >= b; });
        if constexpr (std::is_floating_point_v<T>) {
            if (has("equ")) return compute([](T a, T b) { return !(a < b || a > b); });
            if (has("neu")) return compute([](T a, T b) { return a != b; });
            if (has("ltu")) return compute([](T a, T b) { return !(a >= b); });
            if (has("leu")) return compute([](T a, T b) { return !(a > b); });
            if (has("gtu")) return compute([](T a, T b) { return !(a <= b); });
            if (has("geu")) return compute([](T a, T b) { return !(a < b); });
            if (has("num")) return compute([](T a, T b) { return !std::isunordered(a, b); });
            if (has("nan")) return compute([](T a, T b) { return std::isunordered(a, b); });
        }
        return false;
    }

    template <class T>
    bool floating() {
        constexpr bool single = std::is_same_v<T, float>;
        in_.flush = single && has("ftz");
        // Changes of sign cost no f64 arithmetic: ptxas folds most of them into other instructions.
        if (is("neg")) return compute([](T a) { return -a; });
        if (is("abs")) return compute([](T a) { return std::fabs(a); });
        if (is("copysign")) return compute([](T a, T b) { return std::copysign(b, a); });
        if (!single) in_.cost = is("div") || is("rcp") || is("sqrt") ? Cost::f64_division : Cost::f64;
        if (is("setp")) return comparison<T>();
        if (is("min"))
            return compute([](T a, T b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; });
        if (is("max"))
            return compute([](T a, T b) { return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b; });
        if (is("rcp") && single && has("approx")) return compute([](float a) { return approximate_reciprocal(a); });
        take_rounding({"rn", "rz", "rm", "rp"});
        if (is("add")) return compute([](T a, T b) { return a + b; });
        if (is("sub")) return compute([](T a, T b) { return a - b; });
        if (is("mul")) return compute([](T a, T b) { return a * b; });
        if (is("fma") || is("mad")) return compute([](T a, T b, T c) { return std::fma(a, b, c); });
        if (is("div")) return compute([](T a, T b) { return a / b; });
        if (is("rcp")) return compute([](T a) { return 1 / a; });
        return is("sqrt") && compute([](T a) { return std::sqrt(a); });
    }

    template <class T, class Wide>
    bool integer() {
        using U = std::make_unsigned_t<T>;  // which wraps
        static constexpr u32 bits = 8 * sizeof(T);
        if (is("setp")) return comparison<T>();
        if (is("add")) return compute([](U a, U b) -> U { return a + b; });
        if (is("sub")) return compute([](U a, U b) -> U { return a - b; });
        if (is("neg")) return compute([](U a) -> U { return -a; });
        if (is("abs")) return compute([](U a) -> U { return a >> (bits - 1) ? -a : a; });
        if (is("min")) return compute([](T a, T b) -> T { return std::min(a, b); });
        if (is("max")) return compute([](T a, T b) -> T { return std::max(a, b); });
        if (is("shl")) return compute([](U a, u32 n) -> U { return n < bits ? a << n : 0; });
        if (is("shr")) return compute([](T a, u32 n) -> T { return n < bits ? a >> n : a >> (bits - 1) >> 1; });
        if (is("bfe") && bits >= 32) {
            return compute([](T a, u32 first, u32 length) -> T {
                const u32 end = std::min((first & 255) + (length & 255), bits);
                if ((length & 255) == 0) return 0;
                const T top = static_cast<U>(a) << (bits - end);
                const u32 shift = bits - end + (first & 255);
                return shift < bits ? top >> shift : top >> (bits - 1) >> 1;
            });
        }
        if constexpr (std::is_unsigned_v<T>) return product<T, Wide>() || bitwise<T>() || logic<T>();
        return product<T, Wide>();
    }

    // And quotients.
    template <class T, class Wide>
    bool product() {
        using U = std::make_unsigned_t<T>;
        static constexpr u32 bits = 8 * sizeof(T);
        if (is("mul") && has("lo")) return compute([](U a, U b) -> U { return 1U * a * b; });
        if (is("mad") && has("lo")) return compute([](U a, U b, U c) -> U { return 1U * a * b + c; });
        if (is("mul") && has("hi")) return compute([](T a, T b) -> T { return Wide{a} * b >> bits; });
        if constexpr (bits < 64) {
            using Sum = std::make_unsigned_t<Wide>;
            if (is("mul") && has("wide")) return compute([](T a, T b) -> Wide { return Wide{a} * b; });
            if (is("mad") && has("wide")) return compute([](T a, T b, Sum c) -> Sum { return Wide{a} * b + c; });
        }
        if (is("div")) return compute([](T a, T b) -> T { return b ? Wide{a} / b : poison; });
        if (is("rem")) return compute([](T a, T b) -> T { return b ? Wide{a} % b : poison; });
        return false;
    }

    template <class U>
    bool bitwise() {
        static constexpr u32 bits = 8 * sizeof(U);
        if (is("not")) return compute([](U a) -> U { return ~a; });
        if (is("popc")) return compute([](U a) -> u32 { return std::popcount(a); });
        if (is("clz")) return compute([](U a) -> u32 { return std::countl_zero(a); });
        if (is("bfind") && has("shiftamt")) return compute([](U a) -> u32 { return a ? std::countl_zero(a) : -1; });
        if (is("bfind")) return compute([](U a) -> u32 { return static_cast<u32>(std::bit_width(a)) - 1; });
        if (is("bfi")) {
            return compute([](U field, U a, u32 first, u32 length) -> U {
                first &= 255;
                if (first >= bits) return a;
                const U mask = ((length & 255) >= bits ? ~U{0} : (U{1} << (length & 255)) - 1) << first;
                return (a & ~mask) | (field << first & mask);
            });
        }
        if (!is("brev")) return false;
        return compute([](U a) {
            U reversed = 0;
            for (u32 i = 0; i < bits; ++i) reversed = reversed << 1 | (a >> i & 1);
            return reversed;
        });
    }

    // Instructions on a pair of 32-bit words.
    bool words() {
        if (is("shf") && has("wrap")) {
            if (has("l")) return compute([](u32 a, u32 b, u32 n) -> u32 { return (u64{b} << 32 | a) << n % 32 >> 32; });
            return has("r") && compute([](u32 a, u32 b, u32 n) -> u32 { return (u64{b} << 32 | a) >> n % 32; });
        }
        if (!is("prmt")) return false;
        return compute([](u32 a, u32 b, u32 selectors) {
            u32 result = 0;
            for (int i = 0; i < 4; ++i, selectors >>= 4) {
                const u32 byte = (u64{b} << 32 | a) >> selectors % 8 * 8 & 255;
                result |= (selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
            }
            return result;
        });
    }

    Statement& statement_;
    Names& names_;
    Instruction& in_;
    std::size_t used_ = 0;  // arguments
};

}  // namespace

void decode(Statement statement, Names& names, Instruction& instruction) {
    Decoder(statement, names, instruction).decode();
}

}  // namespace ptxrun
