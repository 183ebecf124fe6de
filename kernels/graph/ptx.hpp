// A program as PTX, for one GPU thread.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "kernels/graph/lowering.hpp"

namespace pendula {

// Its values live in registers named %NAME0, %NAME1 and so on. It also needs a predicate %p.
class PtxBody {
  public:
    PtxBody(const Program& program, std::string_view name) : program_(&program), name_(name) {}

    std::string declaration() const;

    // `input` gives the instructions that put an input into a register.
    using Input = std::function<std::string(const GraphNode& input, const std::string& target)>;
    std::string instructions(const Input& input) const;

    std::string output(std::size_t index) const { return register_of(program_->outputs.at(index)); }

  private:
    std::string register_of(int node) const;
    std::string operation(const GraphNode& node, const std::string& target) const;

    const Program* program_;
    std::string name_;
};

inline int bits_in(Precision precision) {
    return precision == Precision::f32 ? 32 : 64;
}

}  // namespace pendula
