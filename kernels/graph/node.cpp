#include "kernels/graph/node.hpp"

#include <cmath>

namespace pendula {
namespace {

// QD prints a complaint outside a function's domain, so each is asked only inside it.
dd_real precise_logarithm(const dd_real& a) {
    return a > 0 ? log(a) : dd_real::_nan;
}

dd_real precise_power(const dd_real& a, const dd_real& b) {
    if (b == 0) return 1.0;
    if (a == 0) return b > 0 ? dd_real(0.0) : dd_real::_nan;
    const bool is_whole = b == nint(b);
    if (is_whole && abs(b) < 1024) return npwr(a, to_int(b));
    const dd_real exponent = b * precise_logarithm(is_whole ? abs(a) : a);
    if (!exponent.isfinite()) return dd_real::_nan;
    return a < 0 && b / 2 != nint(b / 2) ? -exp(exponent) : exp(exponent);
}

}  // namespace

dd_real apply(Op op, const dd_real& a, const dd_real& b, const dd_real& c) {
    using enum Op;
    if (op > negate && !(a.isfinite() && b.isfinite())) return dd_real::_nan;
    constexpr double widest_angle = 1e20;  // rad
    switch (op) {
        case add:
            return a + b;
        case subtract:
            return a - b;
        case multiply:
            return a * b;
        case divide:
            return a / b;
        case mul_add:
            return c + a * b;
        case neg_mul_add:
            return c - a * b;
        case square_root:
            return a >= 0 ? sqrt(a) : dd_real::_nan;
        case negate:
            return -a;
        case magnitude:
            return abs(a);
        case sign:
            return a > 0 ? 1.0 : a < 0 ? -1.0 : 0.0;
        case larger:
            return a > b ? a : b;
        case inverse:
            return a == 0 ? a : 1.0 / a;
        case power:
            return precise_power(a, b);
        case sine:
            return abs(a) < widest_angle ? sin(a) : dd_real::_nan;
        case cosine:
            return abs(a) < widest_angle ? cos(a) : dd_real::_nan;
        case arc_tangent:
            return a == 0 && b == 0 ? a : atan2(a, b);
        case exponential:
            return exp(a);
        case logarithm:
            return precise_logarithm(a);
        case tanh:
            return abs(a) < 40 ? ::tanh(a) : dd_real(std::copysign(1.0, to_double(a)));
        case sinh:
            return ::sinh(a);
        default:
            return dd_real::_nan;
    }
}

}  // namespace pendula
