set(CMAKE_UNITY_BUILD OFF)

# The scalar path comes first, so that the linker keeps its copies of the standard library's inline functions.
add_library(pendula_kernels STATIC cpu/targets.cpp cpu/feed.cpp cpu/target.cpp interface/results.cpp interface/starts.cpp
    single/flow.cpp job.cpp)
target_include_directories(pendula_kernels SYSTEM PUBLIC ${QD_INCLUDE_DIR})
target_link_libraries(pendula_kernels PUBLIC Threads::Threads ${QD_LIBRARY})
set_source_files_properties(cpu/target.cpp PROPERTIES COMPILE_OPTIONS
    # Without these GCC keeps packs in memory, and leaves the interleaved vectors in program order.
    "$<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=8192;-fschedule-insns;-fsched-pressure>")

foreach(name IN LISTS PENDULA_VECTORS)
    if(NOT name MATCHES "^(avx2|avx512|neon)$")
        message(FATAL_ERROR "PENDULA_VECTORS takes avx2, avx512 and neon, with semicolons between them; got ${name}")
    endif()
endforeach()

function(add_cpu_target name highway_target)
    if(NOT name IN_LIST PENDULA_VECTORS)
        return()
    endif()
    string(TOUPPER PENDULA_HAS_${name} has_it)
    set_property(SOURCE cpu/targets.cpp APPEND PROPERTY COMPILE_DEFINITIONS ${has_it})
    add_library(pendula_${name} OBJECT cpu/target.cpp)
    target_include_directories(pendula_${name} SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
    target_compile_definitions(pendula_${name} PRIVATE PENDULA_TARGET=${name} PENDULA_HIGHWAY_TARGET=${highway_target})
    target_compile_options(pendula_${name} PRIVATE ${ARGN})
    target_sources(pendula_kernels PRIVATE $<TARGET_OBJECTS:pendula_${name}>)
endfunction()

# Highway selects its AVX targets only when AES and CLMUL are on too.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_cpu_target(avx2 HWY_AVX2 -march=x86-64-v3 -maes -mpclmul)
    add_cpu_target(avx512 HWY_AVX3 -march=x86-64-v4 -maes -mpclmul)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
    add_cpu_target(neon HWY_NEON -march=armv8-a+crypto)
endif()

add_subdirectory(cuda)
