cmake_minimum_required(VERSION 4.4)
project(pendula VERSION 0.1.0 DESCRIPTION "Maps the chaos of the double pendulum" LANGUAGES CXX)

set(PENDULA_CUDA ON CACHE STRING "Build the CUDA engine: ON where that is possible, REQUIRED or OFF")
set(PENDULA_VIEWER ON CACHE STRING "Build the viewer: ON where that is possible, REQUIRED or OFF")
option(PENDULA_MPI "Let ranks share a map when MPI is found" ON)
set(PENDULA_VECTORS "avx2;avx512;neon" CACHE STRING "The vector instruction sets to build, where the processor family has them")
option(PENDULA_TESTS "Build the tests" OFF)
set(PENDULA_PTXRUN_FROM "" CACHE PATH "A finished build whose PTX interpreter and device code the tests take")
option(PENDULA_WERROR "Treat warnings as errors" OFF)
set(PENDULA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
    endif()
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")  # -O3 builds slower and runs no faster
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    option(CMAKE_UNITY_BUILD "Compile neighbouring files together, since their shared headers take most of the time" ON)
else()
    # Inside another project: unoptimised kernels would be a hundred times slower.
    add_compile_options(-O2)
    set(CMAKE_UNITY_BUILD ON)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Pendula needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}. "
        "Name a newer one in CXX, and build in a fresh folder. conda-forge has one, as the package gxx.")
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # a static library need not wait for those that it uses
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Contraction would fuse a × b + c on some targets and not on others, and the engines must give the same bits.
set(cxx_options -ffp-contract=off -fno-math-errno -fno-semantic-interposition -Wall -Wextra -Wpedantic
    -Wno-missing-field-initializers
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)  # a unity build makes GCC take sources for headers
if(PENDULA_WERROR)
    list(APPEND cxx_options -Werror)
endif()
if(PENDULA_SANITIZE)
    list(APPEND cxx_options -fsanitize=${PENDULA_SANITIZE} -fno-sanitize-recover=all -Og -g1
        $<$<CXX_COMPILER_ID:GNU>:--param=asan-use-after-return=0>)  # a heap frame for each call makes kernels crawl
    add_compile_definitions(PENDULA_SANITIZE _GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=${PENDULA_SANITIZE})
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_options}>")
add_compile_definitions(PENDULA_VERSION="${PROJECT_VERSION}")
include_directories(${PROJECT_SOURCE_DIR})
include(GNUInstallDirs)

include(tools/lib/dependencies.cmake)
include(kernels/cuda/toolkit.cmake)

add_subdirectory(kernels)
add_subdirectory(host)
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(host/cli)
    add_subdirectory(viewer)
    if(NOT PENDULA_SANITIZE)
        add_subdirectory(tools)
        include(tools/package/package.cmake)
    endif()
endif()
if(PENDULA_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
