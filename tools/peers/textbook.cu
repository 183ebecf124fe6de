// The kernel that public programs use, at its best: the textbook equations, one thread a pixel, early exit and the
// energy skip; Benettin's two trajectories for the exponent. Prints the best kernel time of three, in seconds.
#include <cstdlib>

#include "tools/peers/request.hpp"

namespace {

struct State {
    Real a, b, u, v;  // the two angles and their rates
};

__device__ inline State slope(State y) {
    const Real d = y.a - y.b, s = sin(d), c = cos(d), r = 1 / (3 - cos(2 * d));
    return {y.u, y.v,
            (-3 * gravity * sin(y.a) - gravity * sin(y.a - 2 * y.b) - 2 * s * (y.v * y.v + y.u * y.u * c)) * r,
            2 * s * (2 * y.u * y.u + 2 * gravity * cos(y.a) + y.v * y.v * c) * r};
}

__device__ inline State add(State y, Real h, State k) {
    return {y.a + h * k.a, y.b + h * k.b, y.u + h * k.u, y.v + h * k.v};
}

__device__ inline State step(State y, Real h) {
    const State k1 = slope(y), k2 = slope(add(y, h / 2, k1)), k3 = slope(add(y, h / 2, k2)), k4 = slope(add(y, h, k3));
    return add(y, h / 6, add(add(add(k1, 2, k2), 2, k3), 1, k4));
}

template <bool IsLyapunov>
__global__ void map(Real* values, int n, Real center_x, Real center_y, Real pitch, Real dt, int steps) {
    const int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= n || row >= n) return;
    State y{center_x + (col + Real(0.5) - n / Real(2)) * pitch, center_y - (row + Real(0.5) - n / Real(2)) * pitch, 0,
            0};
    Real value = 0;
    if constexpr (IsLyapunov) {
        State twin{y.a + twin_gap, y.b, 0, 0};
        for (int taken = 0; taken < steps; taken += steps_between_rescalings) {
            for (int i = 0; i < steps_between_rescalings; ++i) {
                y = step(y, dt);
                twin = step(twin, dt);
            }
            const State d = add(twin, -1, y);
            const Real shrink = twin_gap * rsqrt(d.a * d.a + d.b * d.b + d.u * d.u + d.v * d.v + Real(1e-30));
            value -= log(shrink) / (steps * dt);
            twin = add(y, shrink, d);
        }
    } else {
        int taken = 2 * cos(y.a) + cos(y.b) > 1 ? steps : 0;
        for (; taken < steps && fabs(y.a) <= pi && fabs(y.b) <= pi; ++taken) y = step(y, dt);
        value = taken * dt;
    }
    values[static_cast<std::size_t>(row) * n + col] = value;
}

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
    std::exit(1);
}

}  // namespace

int main(int argc, char** argv) {
    const std::optional<Request> request = read_request(argc, argv);
    if (!request) return 2;
    const int n = request->size;
    std::vector<Real> values(static_cast<std::size_t>(n) * n);
    Real* on_device = nullptr;
    cudaEvent_t start, stop;
    check(cudaMalloc(&on_device, values.size() * sizeof(Real)));
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));

    float best = INFINITY;  // ms
    for (int run = 0; run < 3; ++run) {
        check(cudaEventRecord(start));
        (request->is_lyapunov ? map<true> : map<false>)<<<dim3((n + 7) / 8, (n + 15) / 16), dim3(8, 16)>>>(
            on_device, n, request->center_x, request->center_y, request->pitch, request->dt, request->steps);
        check(cudaGetLastError());
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        float elapsed = 0;
        check(cudaEventElapsedTime(&elapsed, start, stop));
        best = std::fmin(best, elapsed);
    }
    check(cudaMemcpy(values.data(), on_device, values.size() * sizeof(Real), cudaMemcpyDeviceToHost));
    std::printf("%g\n", best / 1000);
    return write_values(*request, values);
}
