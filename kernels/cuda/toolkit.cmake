# Enables the CUDA language, and sets PENDULA_HAS_CUDA, when there is a toolkit that compiles C++20.
include(CheckLanguage)
if(NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)  # look again: a toolkit may have been installed since
endif()
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
    message(STATUS "No CUDA toolkit found: building the CPU engine alone")
    return()
endif()

# Machine code for every major architecture, plus PTX for later ones. CUDAARCHS in the environment overrides it.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES all-major CACHE STRING "CUDA architectures")
endif()
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
    message(NOTICE "CUDA ${CMAKE_CUDA_COMPILER_VERSION} lacks C++20, which came with 12: building the CPU engine alone")
    return()
endif()

# CMake 3.25 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(PENDULA_HAS_CUDA ON)
