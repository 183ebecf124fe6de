// The kernels that are compiled in: each model, with the measures that it offers. Each pair costs build time, in two
// precisions, with and without damping, for every instruction set and for the GPU.
#pragma once

#include "kernels/measures/divergence.hpp"
#include "kernels/measures/energy_error.hpp"
#include "kernels/measures/event.hpp"
#include "kernels/measures/final_state.hpp"
#include "kernels/measures/flip.hpp"
#include "kernels/measures/lyapunov.hpp"
#include "kernels/models/double_pendulum.hpp"
#include "kernels/models/single.hpp"
#include "kernels/models/spherical.hpp"
#include "kernels/models/spring.hpp"
#include "kernels/type_lists.hpp"

namespace pendula::inline PENDULA_TARGET {

using Measures = MeasureList<Flip, Lyapunov, Divergence, EnergyError, FinalState, Event>;

template <template <class> class Measure>
int measure_index() {
    return Measures::index_of<Tag<Measure>>();
}

using Kernels = TypeList<Compiled<DoublePendulum, Flip, Lyapunov, Divergence, EnergyError, FinalState>,
                         Compiled<SinglePendulum, Flip, Lyapunov, Divergence, EnergyError, FinalState>,
                         Compiled<SpringPendulums, Flip, Lyapunov, Divergence, EnergyError, FinalState>,
                         Compiled<SphericalPendulum, Lyapunov, Divergence, EnergyError, FinalState>>;

}  // namespace pendula::inline PENDULA_TARGET
