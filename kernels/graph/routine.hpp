// A program that is ready to run on this processor, on many lanes at once.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/graph/interpreter.hpp"
#include "kernels/graph/machine_code.hpp"

namespace pendula {

// Rows of numbers, with one in each row for every lane. They start as zeros.
template <class Real>
class Block {
  public:
    Block(std::size_t rows, int lanes) : lanes_(lanes), lines_(rows * lanes * sizeof(Real) / sizeof(Line) + 1) {}

    Real* row(std::size_t index) { return reinterpret_cast<Real*>(lines_.data()) + index * lanes_; }
    const Real* row(std::size_t index) const { return reinterpret_cast<const Real*>(lines_.data()) + index * lanes_; }

  private:
    struct alignas(64) Line {
        std::array<Real, 64 / sizeof(Real)> numbers;
    };

    int lanes_;
    std::vector<Line> lines_;
};

// Machine code in memory that is never writable and executable at once. Threads may share it.
class Executable {
  public:
    explicit Executable(const MachineCode& machine_code);
    Executable(const Executable&) = delete;
    ~Executable();

    void operator()(const void* from, const void* fixed, void* to, void* spills) const {
        function_(from, fixed, to, spills, memory_);
    }

    const int spill_bytes, vectors_at_once;

  private:
    std::size_t bytes_;
    void* memory_;  // the constants, and then the code
    void (*function_)(const void*, const void*, void*, void*, const void*);
};

// A program that keeps its machine code for all who run it, on any thread.
class SharedProgram : public Program {
  public:
    using Program::Program;

    const Executable& code_for(InstructionSet set, int vectors) const;

  private:
    mutable std::mutex mutex_;
    mutable std::map<std::pair<InstructionSet, int>, Executable> code_;
};

// For one thread at a time. It refers to the program.
template <class Real>
class Routine {
  public:
    // `lanes` must fill whole vectors.
    Routine(const SharedProgram& program, InstructionSet set, int lanes)
        : lanes_(lanes),
          stride_(lanes_per_vector(set)),
          code_(set == InstructionSet::scalar ? nullptr : &program.code_for(set, lanes / lanes_per_vector(set))),
          spills_(code_ != nullptr ? code_->spill_bytes / sizeof(Real) : 0, 1) {
        if (code_ != nullptr) stride_ *= code_->vectors_at_once;
        if (code_ == nullptr) interpreter_ = std::make_unique<Interpreter<Real>>(program);
    }

    static int lanes_per_vector(InstructionSet set) {
        return set == InstructionSet::scalar ? 1 : vector_bytes(set) / sizeof(Real);
    }

    // Each is the first of some rows of a `Block`. The outputs must not overlap the inputs.
    void operator()(const Real* from, const Real* fixed, Real* to) { (*this)(from, fixed, to, lanes_); }

    // For the first lanes alone, and any others in their vectors.
    void operator()(const Real* from, const Real* fixed, Real* to, int wanted) {
        for (int lane = 0; lane < wanted; lane += stride_) {
            code_ != nullptr ? (*code_)(from + lane, fixed + lane, to + lane, spills_.row(0))
                             : (*interpreter_)(from + lane, fixed + lane, to + lane, lanes_);
        }
    }

  private:
    int lanes_, stride_;
    const Executable* code_;
    Block<Real> spills_;
    std::unique_ptr<Interpreter<Real>> interpreter_;
};

}  // namespace pendula
