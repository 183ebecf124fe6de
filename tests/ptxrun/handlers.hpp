// What the instructions do that are more than one expression a lane, after the PTX ISA.
#pragma once

#include "tests/ptxrun/ptx.hpp"

namespace ptxrun {

void with_rounding(Warp& warp, const Instruction& in, Mask mask);
void convert(Warp& warp, const Instruction& in, Mask mask);
void load(Warp& warp, const Instruction& in, Mask mask);
void store(Warp& warp, const Instruction& in, Mask mask);
void atomic(Warp& warp, const Instruction& in, Mask mask);
void shuffle(Warp& warp, const Instruction& in, Mask mask);
void vote(Warp& warp, const Instruction& in, Mask mask);
void reduce(Warp& warp, const Instruction& in, Mask mask);  // redux, and match.any
void pack(Warp& warp, const Instruction& in, Mask mask);
void unpack(Warp& warp, const Instruction& in, Mask mask);
void nothing(Warp& warp, const Instruction& in, Mask mask);

// rcp.approx.f32, as the card that is running a kernel rounds it.
float approximate_reciprocal(float x);

}  // namespace ptxrun
