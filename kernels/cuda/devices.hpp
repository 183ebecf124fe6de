#pragma once

#include "kernels/cuda/engine.hpp"

namespace pendula {

// Makes it the calling thread's GPU.
void select_gpu(const Gpu& gpu);

// Selects it and loads the kernels. When the build and the GPU do not fit, the error says what would help.
void start_gpu(const Gpu& gpu);

}  // namespace pendula
