# Enables the CUDA language and sets PENDULA_HAS_CUDA, or else says why not and leaves that in why_no_cuda.
include(${CMAKE_CURRENT_LIST_DIR}/architectures.cmake)

macro(do_without_cuda reason)
    set(why_no_cuda "${reason}")
    leave_out(PENDULA_CUDA "Building the CPU engine alone: ${why_no_cuda}")
    return()
endmacro()

# Sets CMAKE_CUDA_HOST_COMPILER to the first compiler with which nvcc builds C++20, or else `complaint` to what nvcc
# said. A toolkit is often older than the system's compiler, and then an older one beside it can serve.
function(choose_host_compiler nvcc complaint)
    set(candidates $ENV{CUDAHOSTCXX} ${CMAKE_CUDA_HOST_COMPILER})
    if(NOT candidates)
        set(candidates ${CMAKE_CXX_COMPILER} g++ g++-15 g++-14 g++-13 g++-12 g++-11)
    endif()
    set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/cuda_probe)
    file(WRITE ${probe}.cu "#include <bit>\n#include <functional>\n#include <stop_token>\n"
        "__global__ void kernel() {}\nint main() { kernel<<<1, 1>>>(); }\n")
    separate_arguments(flags UNIX_COMMAND "${CMAKE_CUDA_FLAGS} $ENV{CUDAFLAGS}")
    foreach(candidate IN LISTS candidates)
        execute_process(COMMAND ${nvcc} -std=c++20 -ccbin ${candidate} ${flags} ${probe}.cu -o ${probe}
            OUTPUT_VARIABLE said ERROR_VARIABLE said RESULT_VARIABLE status)
        if(status EQUAL 0)
            find_program(nvcc_host_compiler ${candidate} NO_CACHE)
            set(CMAKE_CUDA_HOST_COMPILER ${nvcc_host_compiler} CACHE FILEPATH "The compiler of host code" FORCE)
            return()
        elseif(NOT first_complaint)
            string(REGEX MATCH "(error|fatal)[^\n]*" line "${said}")
            set(first_complaint "${nvcc} cannot compile with ${candidate} (${line})")
        endif()
    endforeach()
    set(${complaint} "${first_complaint}" PARENT_SCOPE)
endfunction()

if(NOT PENDULA_CUDA)
    set(why_no_cuda "PENDULA_CUDA is off")
    return()
endif()

# Nothing is cached until it works, since a toolkit or a compiler may be installed later.
set(nvcc_names "$ENV{CUDACXX}")
if(NOT nvcc_names)
    set(nvcc_names ${CMAKE_CUDA_COMPILER} nvcc)
endif()
unset(nvcc)  # an enclosing project's would stop the search
find_program(nvcc NAMES ${nvcc_names} HINTS ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin NO_CACHE)
if(NOT nvcc AND NOT "$ENV{CUDACXX}" STREQUAL "")
    do_without_cuda("CUDACXX names $ENV{CUDACXX}, which does not exist")
elseif(NOT nvcc)
    do_without_cuda("there is no nvcc; for an NVIDIA GPU, install CUDA Toolkit 12 or later and build again")
endif()
execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE nvcc_banner ERROR_QUIET)
string(REGEX MATCH "release ([0-9.]+)" nvcc_release "${nvcc_banner}")
set(nvcc_version "${CMAKE_MATCH_1}")
if(NOT nvcc_release)
    do_without_cuda("${nvcc} does not run")
elseif(nvcc_version VERSION_LESS 12)
    do_without_cuda("${nvcc} is of CUDA ${nvcc_version}, which lacks C++20; install CUDA Toolkit 12 or later")
endif()

execute_process(COMMAND ${nvcc} --list-gpu-arch OUTPUT_VARIABLE nvcc_listing)
string(REGEX MATCHALL "[0-9]+" nvcc_architectures "${nvcc_listing}")
list(SORT nvcc_architectures COMPARE NATURAL)
wanted_architectures(wanted_gpus)
cuda_architectures("${wanted_gpus}" "${nvcc_architectures}" CMAKE_CUDA_ARCHITECTURES old_gpus)
if(old_gpus)
    list(JOIN old_gpus " and " old_gpus)
    set(unsupported "CUDA ${nvcc_version} does not support ${old_gpus}; CUDA 12 goes back to sm_50")
    if(NOT CMAKE_CUDA_ARCHITECTURES)
        do_without_cuda("${unsupported}")
    endif()
    message(NOTICE "${unsupported}")
endif()

if(NOT PENDULA_WORKING_NVCC STREQUAL nvcc OR
   (NOT "$ENV{CUDAHOSTCXX}" STREQUAL "" AND NOT "$ENV{CUDAHOSTCXX}" STREQUAL PENDULA_NAMED_HOST_COMPILER))
    if(PENDULA_WORKING_NVCC)  # have CMake forget the last toolkit, and not the whole cache
        file(REMOVE ${CMAKE_PLATFORM_INFO_DIR}/CMakeCUDACompiler.cmake)
        unset(CMAKE_CUDA_HOST_COMPILER CACHE)
        unset(PENDULA_WORKING_NVCC CACHE)
    endif()
    choose_host_compiler(${nvcc} nvcc_complaint)
    if(nvcc_complaint)
        do_without_cuda("${nvcc_complaint}; install a GCC that CUDA ${nvcc_version} supports, and name it in CUDAHOSTCXX")
    endif()
    set(PENDULA_WORKING_NVCC ${nvcc} CACHE INTERNAL "")
    set(PENDULA_NAMED_HOST_COMPILER "$ENV{CUDAHOSTCXX}" CACHE INTERNAL "")
    set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "CUDA compiler" FORCE)
endif()
enable_language(CUDA)
message(STATUS "CUDA ${nvcc_version}, for the architectures ${CMAKE_CUDA_ARCHITECTURES}")

# The C++ compiler links, and must not be led to the libstdc++ of an older host compiler.
list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX "/gcc/")

set(CMAKE_CUDA_STANDARD 20)  # the newest that nvcc has, so the headers that device code includes keep to it
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(PENDULA_HAS_CUDA ON)
