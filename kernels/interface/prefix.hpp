// The shared prefix of a narrow window. Its pendulums stay close together for a long time, so that stretch is
// integrated once, precisely, and each sample's state at its end is interpolated. docs/deep-zoom.md has the method.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/interface/job.hpp"
#include "kernels/interface/outcome.hpp"
#include "kernels/numbers/scalar.hpp"

namespace pendula {

inline constexpr int surface_order = 8;

// A smooth function over the window: its coefficients of T_i(across) T_j(up), in Chebyshev polynomials, as [j][i].
using Surface = std::array<std::array<double, surface_order>, surface_order>;

// An arm that only just reaches the top inside the prefix flips in one part of the window alone. Such a borderline
// event is described by these surfaces, in this order. Its time, in seconds, is a cubic in the overshoot's square root.
enum EventSurface : std::uint8_t {
    event_overshoot,  // rad; positive where the event happens
    event_time_constant,
    event_time_linear,
    event_time_quadratic,
    event_time_cubic,
    surfaces_per_event,  // their number
};

struct Prefix {
    std::uint32_t steps = 0;            // that it stands for; 0 when there is none
    const Surface* surfaces = nullptr;  // one for each number of the state, then those of each borderline event
    int numbers = 0, events = 0;
    std::int64_t halvings = 0;  // of the tangent

    int surface_count() const { return numbers + events * surfaces_per_event; }
};

inline namespace PENDULA_TARGET {

class WindowPoint {
  public:
    HOST_DEVICE WindowPoint(double across, double up) : across_(chebyshev(across)), up_(chebyshev(up)) {}

    const std::array<double, surface_order>& across() const { return across_; }
    const std::array<double, surface_order>& up() const { return up_; }

    // Small terms first, since the constant can dwarf them all.
    OUT_OF_LINE double on(const Surface& surface) const {
        std::array<double, surface_order> columns{};
        for (int j = surface_order - 1; j >= 0; --j) {
            UNROLLED for (int i = 0; i < surface_order; ++i) columns[i] = mul_add(surface[j][i], up_[j], columns[i]);
        }
        double sum = 0;
        UNROLLED for (int i = surface_order - 1; i >= 0; --i) sum = mul_add(columns[i], across_[i], sum);
        return sum;
    }

  private:
    static HOST_DEVICE std::array<double, surface_order> chebyshev(double x) {
        std::array<double, surface_order> terms{1, x};
        UNROLLED for (int i = 2; i < surface_order; ++i) terms[i] = mul_add(2 * x, terms[i - 1], -terms[i - 2]);
        return terms;
    }

    std::array<double, surface_order> across_, up_;
};

// The time of the first borderline event that happens at this point, in seconds; infinite when none does.
OUT_OF_LINE double first_borderline_event(const Prefix& prefix, const WindowPoint& point) {
    double first = infinity;
    for (int i = 0; i < prefix.events; ++i) {
        const Surface* event = prefix.surfaces + prefix.numbers + i * surfaces_per_event;
        const double overshoot = point.on(event[event_overshoot]);
        if (overshoot < 0) continue;
        double time = 0;
        for (int term = event_time_cubic; term >= event_time_constant; --term)
            time = mul_add(time, square_root(overshoot), point.on(event[term]));
        first = std::min(first, time);
    }
    return first;
}

}  // namespace PENDULA_TARGET
}  // namespace pendula
