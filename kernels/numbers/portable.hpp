// What lets one source serve every instruction set and the GPU.
#pragma once

// The kernels are compiled once a target, each time into an inline namespace of this name. Otherwise the linker could
// keep the AVX-512 copy of an inline function and run it on a processor that lacks AVX.
#ifndef PENDULA_TARGET
#define PENDULA_TARGET scalar
#endif

// Marks per-pendulum code. A step is only fast when inlined whole, which doubles the time that it takes to build.
#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__ __forceinline__
#elif defined(PENDULA_SANITIZE) || defined(PENDULA_QUICK_BUILD)
#define HOST_DEVICE inline
#else
#define HOST_DEVICE __attribute__((always_inline)) inline
#endif

// Goes before a loop over arms or vectors, whose elements must stay in registers.
#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)  // NOLINT(readability-use-concise-preprocessor-directives): nvcc has no C++23
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

// Marks per-pendulum code that is long and rarely run, so that every kernel shares one copy.
#ifdef __CUDACC__
#define OUT_OF_LINE __host__ __device__ __noinline__ inline
#else
#define OUT_OF_LINE __attribute__((noinline)) inline
#endif
