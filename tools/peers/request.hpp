// What both textbook programs are asked to compute: a square map of the default pendulum.
#pragma once

#include <cmath>
#include <cstdio>
#include <numbers>
#include <optional>
#include <string>
#include <vector>

using Real = REAL;  // float or double, from the build

inline constexpr Real gravity = 9.81;
inline constexpr Real pi = std::numbers::pi;
inline constexpr Real twin_gap = sizeof(Real) == 4 ? 1e-3 : 1e-8;  // rad, in Benettin's method
inline constexpr int steps_between_rescalings = 20;

struct Request {
    bool is_lyapunov;
    int size;
    int steps;
    Real dt;                           // s
    double center_x, center_y, pitch;  // rad
    const char* output;                // takes the raw values
};

inline std::optional<Request> read_request(int argc, char** argv) {
    if (argc != 9) {
        std::fputs("usage: textbook flip|lyapunov SIZE T_MAX DT CENTER_X CENTER_Y SPAN OUTPUT (degrees)\n", stderr);
        return std::nullopt;
    }
    const auto number = [&](int index) { return std::stod(argv[index]); };
    constexpr double degree = std::numbers::pi / 180;
    return Request{std::string(argv[1]) == "lyapunov",
                   static_cast<int>(number(2)),
                   static_cast<int>(std::lround(number(3) / number(4))),
                   static_cast<Real>(number(4)),
                   number(5) * degree,
                   number(6) * degree,
                   number(7) * degree / number(2),
                   argv[8]};
}

// Returns the exit status.
inline int write_values(const Request& request, const std::vector<Real>& values) {
    std::FILE* file = std::fopen(request.output, "wb");
    if (file == nullptr) return 1;
    std::fwrite(values.data(), sizeof(Real), static_cast<std::size_t>(request.size) * request.size, file);
    return std::fclose(file) == 0 ? 0 : 1;
}
