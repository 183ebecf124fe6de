"""What a Python user would pick: flip-time maps by Numba, JAX and heyoka, each with the energy skip and every core.

    python_peers.py numba|jax|heyoka|heyoka-batch SIZE CENTER_X CENTER_Y SPAN DT_OR_TOLERANCE OUTPUT

Prints the seconds taken, without compiling. A pendulum that does not flip gets t_max.
"""

import copy
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

G, T_MAX = 9.81, 100.0
CORES = len(os.sched_getaffinity(0))
Array = Any
Solver = Callable[[Array, Array], Array]


def make_accelerations(sin: Callable[[Array], Array], cos: Callable[[Array], Array]) -> Callable[..., Array]:
    def accelerations(a: Array, b: Array, u: Array, v: Array) -> Array:
        c, s = cos(a - b), sin(a - b)
        f1, f2 = -2 * G * sin(a) - v * v * s, -G * sin(b) + u * u * s
        x = (f1 - c * f2) / (2 - c * c)
        return x, f2 - c * x

    return accelerations


def make_step(accelerations: Callable[..., Array], dt: float) -> Callable[..., Array]:
    def step(a: Array, b: Array, u: Array, v: Array) -> Array:
        x1, y1 = accelerations(a, b, u, v)
        u2, v2 = u + dt / 2 * x1, v + dt / 2 * y1
        x2, y2 = accelerations(a + dt / 2 * u, b + dt / 2 * v, u2, v2)
        u3, v3 = u + dt / 2 * x2, v + dt / 2 * y2
        x3, y3 = accelerations(a + dt / 2 * u2, b + dt / 2 * v2, u3, v3)
        u4, v4 = u + dt * x3, v + dt * y3
        x4, y4 = accelerations(a + dt * u3, b + dt * v3, u4, v4)
        return (
            a + dt / 6 * (u + 2 * u2 + 2 * u3 + u4),
            b + dt / 6 * (v + 2 * v2 + 2 * v3 + v4),
            u + dt / 6 * (x1 + 2 * x2 + 2 * x3 + x4),
            v + dt / 6 * (y1 + 2 * y2 + 2 * y3 + y4),
        )

    return step


def with_numba(dt: float) -> Solver:
    import numba

    step = numba.njit(make_step(numba.njit(make_accelerations(np.sin, np.cos), fastmath=True), dt), fastmath=True)

    def solve(first: Array, second: Array) -> Array:
        times = np.full(first.size, T_MAX)
        for i in numba.prange(first.size):
            a, b, u, v = first[i], second[i], 0.0, 0.0
            for taken in range(1, round(T_MAX / dt)):
                a, b, u, v = step(a, b, u, v)
                if abs(a) > np.pi or abs(b) > np.pi:
                    times[i] = taken * dt
                    break
        return times

    numba.set_parallel_chunksize(16)
    compiled: Solver = numba.njit(solve, parallel=True, fastmath=True)
    return compiled


def with_jax(dt: float) -> Solver:
    """In rounds, after each of which the finished pendulums are dropped. Sizes are powers of two, to compile few."""
    import jax
    import jax.numpy as jnp

    step, round_steps = make_step(make_accelerations(jnp.sin, jnp.cos), dt), 250

    def run_round(state: Array) -> Array:
        def body(taken: Array, carry: Array) -> Array:
            after = step(*carry[0])
            has_flipped = (jnp.abs(after[0]) > np.pi) | (jnp.abs(after[1]) > np.pi)
            return after, jnp.where(has_flipped, jnp.minimum(carry[1], taken + 1), carry[1])

        return jax.lax.fori_loop(0, round_steps, body, (tuple(state), jnp.full(state.shape[1], np.inf)))

    compiled = jax.jit(run_round)

    def solve(first: Array, second: Array) -> Array:
        times, live = np.full(first.size, T_MAX), np.arange(first.size)
        state = np.array([first, second, 0 * first, 0 * first], np.float32)
        for done in range(0, round(T_MAX / dt), round_steps):
            padding = max(64, 1 << (live.size - 1).bit_length()) - live.size
            after, steps = (
                np.asarray(each)[..., : live.size] for each in compiled(np.pad(state, [(0, 0), (0, padding)]))
            )
            times[live] = np.minimum((done + steps) * dt, T_MAX)
            live, state = live[np.isinf(steps)], after[:, np.isinf(steps)]
        return times

    return solve


def heyoka_system() -> Array:
    import heyoka

    a, b, u, v = heyoka.make_vars("a", "b", "u", "v")
    x, y = make_accelerations(heyoka.sin, heyoka.cos)(a, b, u, v)
    return heyoka, [(a, u), (b, v), (u, x), (v, y)], [a * a - np.pi**2, b * b - np.pi**2]


def on_every_core(solve: Solver) -> Solver:
    """In processes, since the loop over pendulums holds Python's lock."""

    def shared(first: Array, second: Array) -> Array:
        times = np.frombuffer(memoryview(multiprocessing.RawArray("d", first.size)))

        def work(core: int) -> None:
            times[core::CORES] = solve(first[core::CORES], second[core::CORES])

        workers = [multiprocessing.get_context("fork").Process(target=work, args=[core]) for core in range(CORES)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        return times

    return shared


def with_heyoka(tolerance: float) -> Solver:
    heyoka, system, events = heyoka_system()
    stops = [heyoka.t_event(event) for event in events]
    integrator = heyoka.taylor_adaptive(system, [0.0] * 4, tol=tolerance, fast_math=True, t_events=stops)

    def solve(first: Array, second: Array) -> Array:
        times, mine = np.empty(first.size), copy.deepcopy(integrator)
        for i in range(first.size):
            mine.time, mine.state[:] = 0.0, (first[i], second[i], 0, 0)
            mine.reset_cooldowns()
            mine.propagate_until(T_MAX)
            times[i] = mine.time
        return times

    return on_every_core(solve)


def with_heyoka_batches(tolerance: float) -> Solver:
    """A lane whose pendulum has finished takes the next one."""
    heyoka, system, events = heyoka_system()
    lanes = 2 * heyoka.recommended_simd_size()
    stops = [heyoka.t_event_batch(event) for event in events]
    integrator = heyoka.taylor_adaptive_batch(
        system, np.zeros((4, lanes)), tol=tolerance, fast_math=True, t_events=stops
    )

    def solve(first: Array, second: Array) -> Array:
        times, mine = np.full(first.size + 1, T_MAX), copy.deepcopy(integrator)
        waiting, held, clocks = list(range(first.size)), [-1] * lanes, np.full(lanes, T_MAX)
        finished = list(range(lanes))
        while True:
            for lane in finished:
                times[held[lane]] = clocks[lane]
                held[lane] = waiting.pop() if waiting else -1
                mine.state[:, lane] = first[held[lane]], second[held[lane]], 0, 0
                clocks[lane] = 0 if held[lane] >= 0 else T_MAX
                mine.reset_cooldowns(lane)
            if max(held) < 0:
                return times[:-1]
            mine.set_time(clocks)
            mine.propagate_until(T_MAX)
            clocks, outcomes = mine.time.copy(), mine.propagate_res
            finished = [
                i for i in range(lanes) if held[i] >= 0 and (clocks[i] >= T_MAX or int(outcomes[i][0]) in (-1, -2))
            ]

    return on_every_core(solve)


def main() -> None:
    name, size, output = sys.argv[1], int(sys.argv[2]), sys.argv[7]
    center_x, center_y, span = np.radians([float(word) for word in sys.argv[3:6]])
    offsets = (np.arange(size) + 0.5 - size / 2) * span / size
    first, second = (grid.ravel() for grid in np.meshgrid(center_x + offsets, center_y - offsets))
    can_flip = 2 * np.cos(first) + np.cos(second) <= 1
    makers = {"numba": with_numba, "jax": with_jax, "heyoka": with_heyoka, "heyoka-batch": with_heyoka_batches}
    solve = makers[name](float(sys.argv[6]))

    warm_up = slice(None) if name == "jax" else slice(4)  # JAX compiles once a size
    solve(first[can_flip][warm_up], second[can_flip][warm_up])
    times = np.full(first.size, T_MAX)
    start = time.perf_counter()
    times[can_flip] = solve(first[can_flip], second[can_flip])
    print(time.perf_counter() - start)
    times.tofile(output)


if __name__ == "__main__":
    main()
