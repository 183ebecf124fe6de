// The strongest plain peer on a CPU: RK4 on angles, which the compiler vectorises through libmvec, in blocks of
// pixels, with early exit, the energy skip and OpenMP. The exponent comes from Benettin's two trajectories.
#include <algorithm>
#include <array>

#include "tools/peers/request.hpp"

namespace {

constexpr int block = 8;
using Block = std::array<Real, block>;

struct Pendulums {
    Block a{}, b{}, u{}, v{};  // the two angles and their rates
};

[[gnu::always_inline]] inline void accelerate(Real a, Real b, Real u, Real v, Real& x, Real& y) {
    // A cosine as a shifted sine keeps the compiler from fusing the pair into a scalar sincos.
    const Real s1 = std::sin(a), c1 = std::sin(a + pi / 2), s2 = std::sin(b), c2 = std::sin(b + pi / 2);
    const Real c = c1 * c2 + s1 * s2, s = s1 * c2 - c1 * s2;
    const Real f1 = -2 * gravity * s1 - v * v * s, f2 = -gravity * s2 + u * u * s;
    x = (f1 - c * f2) / (2 - c * c);
    y = f2 - c * x;
}

[[gnu::always_inline]] inline void step(Real& a, Real& b, Real& u, Real& v, Real h) {
    const Real half = h / 2;
    Real x1, y1, x2, y2, x3, y3, x4, y4;
    accelerate(a, b, u, v, x1, y1);
    const Real u2 = u + half * x1, v2 = v + half * y1;
    accelerate(a + half * u, b + half * v, u2, v2, x2, y2);
    const Real u3 = u + half * x2, v3 = v + half * y2;
    accelerate(a + half * u2, b + half * v2, u3, v3, x3, y3);
    const Real u4 = u + h * x3, v4 = v + h * y3;
    accelerate(a + h * u3, b + h * v3, u4, v4, x4, y4);
    a += h / 6 * (u + 2 * u2 + 2 * u3 + u4);
    b += h / 6 * (v + 2 * v2 + 2 * v3 + v4);
    u += h / 6 * (x1 + 2 * x2 + 2 * x3 + x4);
    v += h / 6 * (y1 + 2 * y2 + 2 * y3 + y4);
}

// A pendulum that does not flip gets t_max.
Block flip_times(Pendulums p, Real dt, int steps) {
    Block times{};
    for (int i = 0; i < block; ++i)
        times[i] = 2 * std::cos(p.a[i]) + std::cos(p.b[i]) > 1 ? static_cast<Real>(steps) * dt : 0;
    for (int taken = 1; taken <= steps && std::ranges::count(times, static_cast<Real>(0)) > 0; ++taken) {
#pragma omp simd
        for (int i = 0; i < block; ++i) {
            step(p.a[i], p.b[i], p.u[i], p.v[i], dt);
            // NOLINTBEGIN(readability-implicit-bool-conversion): branches would stop the vectoriser
            const bool done = (std::fabs(p.a[i]) > pi) | (std::fabs(p.b[i]) > pi) | (taken == steps);
            times[i] = (times[i] == 0) & done ? static_cast<Real>(taken) * dt : times[i];
            // NOLINTEND(readability-implicit-bool-conversion)
        }
    }
    return times;
}

Block exponents(Pendulums p, Real dt, int steps) {
    Pendulums twin = p;
    for (Real& angle : twin.a) angle += twin_gap;
    Block sums{};
    for (int taken = 1; taken <= steps; ++taken) {
#pragma omp simd
        for (int i = 0; i < block; ++i) {
            step(p.a[i], p.b[i], p.u[i], p.v[i], dt);
            step(twin.a[i], twin.b[i], twin.u[i], twin.v[i], dt);
        }
        if (taken % steps_between_rescalings != 0) continue;
#pragma omp simd
        for (int i = 0; i < block; ++i) {
            const Real a = twin.a[i] - p.a[i], b = twin.b[i] - p.b[i], u = twin.u[i] - p.u[i], v = twin.v[i] - p.v[i];
            const Real shrink = twin_gap / std::sqrt(a * a + b * b + u * u + v * v + static_cast<Real>(1e-30));
            sums[i] -= std::log(shrink) / (static_cast<Real>(steps) * dt);
            twin.a[i] = p.a[i] + shrink * a;
            twin.b[i] = p.b[i] + shrink * b;
            twin.u[i] = p.u[i] + shrink * u;
            twin.v[i] = p.v[i] + shrink * v;
        }
    }
    return sums;
}

}  // namespace

int main(int argc, char** argv) {
    const std::optional<Request> asked = read_request(argc, argv);
    if (!asked) return 2;
    const Request& request = *asked;
    const int n = request.size;
    std::vector<Real> values(n * n + block);
#pragma omp parallel for schedule(dynamic)
    for (int first = 0; first < n * n; first += block) {
        Pendulums p;
        for (int i = 0; i < block; ++i) {
            const int col = (first + i) % n, row = (first + i) / n;
            p.a[i] = request.center_x + (col + 0.5 - n / 2.0) * request.pitch;
            p.b[i] = request.center_y - (row + 0.5 - n / 2.0) * request.pitch;
        }
        const auto measure = request.is_lyapunov ? exponents : flip_times;
        std::ranges::copy(measure(p, request.dt, request.steps), &values[first]);
    }
    return write_values(request, values);
}
