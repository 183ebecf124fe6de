set(CMAKE_UNITY_BUILD OFF)
if(PENDULA_SANITIZE)
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)  # the tests spend their time here
endif()

# The scalar path comes first, so that the linker keeps its copies of the standard library's inline functions.
add_library(pendula_kernels STATIC cpu/targets.cpp cpu/feed.cpp cpu/target.cpp interface/results.cpp interface/starts.cpp
    single/flow.cpp single/job.cpp)

# The compiler of typed systems, and what runs them.
file(GLOB typed_sources CONFIGURE_DEPENDS graph/*.cpp typed/*.cpp single/typed_*.cpp cpu/typed.cpp)
add_library(pendula_typed OBJECT ${typed_sources})
set_target_properties(pendula_typed PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(pendula_typed SYSTEM PRIVATE ${QD_INCLUDE_DIR})
target_link_libraries(pendula_typed PRIVATE fmt::fmt)
target_sources(pendula_kernels PRIVATE $<TARGET_OBJECTS:pendula_typed>)

target_include_directories(pendula_kernels SYSTEM PUBLIC ${QD_INCLUDE_DIR})
target_link_libraries(pendula_kernels PUBLIC Threads::Threads fmt::fmt ${QD_LIBRARY})

# The scalar path builds in a quarter of the time like this. It waits for libm's fused multiply-add anyway.
set_property(SOURCE cpu/target.cpp APPEND PROPERTY COMPILE_OPTIONS
    "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,pendula_kernels>:-O1;-DPENDULA_QUICK_BUILD>")

# UBSan would test the pointer at every use of a member, which triples the build of these. ASan still sees each access.
if(PENDULA_SANITIZE MATCHES "address,undefined")
    set_property(SOURCE cpu/target.cpp single/flow.cpp APPEND PROPERTY COMPILE_OPTIONS
        -fno-sanitize=null,alignment,object-size,pointer-overflow,vptr)
endif()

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
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT PENDULA_SANITIZE)
        # Without these GCC keeps packs in memory, and leaves the interleaved vectors in program order.
        target_compile_options(pendula_${name} PRIVATE
            --param=sra-max-scalarization-size-Ospeed=8192 -fschedule-insns -fsched-pressure)
    endif()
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
