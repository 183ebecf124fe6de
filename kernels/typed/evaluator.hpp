// Evaluates some of a typed system's formulas, at one state after another.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "kernels/graph/interpreter.hpp"
#include "kernels/typed/equations.hpp"

namespace pendula {

// In f64, with the parameters of one setup. For one thread at a time.
class Evaluator {
  public:
    Evaluator(const Tape& formulas, const Setup& setup)
        : program_(std::make_shared<const Program>(with_parameters(formulas, setup), Precision::f64)),
          interpreter_(*program_),
          values_(formulas.outputs.size()) {}

    // The values last until the next call.
    std::span<const double> operator()(const Coordinates& at, double time) {
        std::array<double, time_input + 1> inputs{};
        *std::ranges::copy(at, inputs.begin()).out = time;
        interpreter_(inputs.data(), nullptr, values_.data());
        return values_;
    }

  private:
    static Tape with_parameters(const Tape& formulas, const Setup& setup) {
        const Graph graph;
        return Tape(formulas.terms(
            [&](Term input) { return input.level() == Level::setup ? setup.slots.at(input.node().index) : input; }));
    }

    std::shared_ptr<const Program> program_;
    Interpreter<double> interpreter_;
    std::vector<double> values_;
};

}  // namespace pendula
