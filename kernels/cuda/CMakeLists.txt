if(NOT PENDULA_HAS_CUDA)
    file(CONFIGURE OUTPUT why_no_cuda.hpp @ONLY
        CONTENT "inline constexpr const char* why_no_cuda = R\"why(@why_no_cuda@)why\";\n")
    add_library(pendula_cuda STATIC absent.cpp)
    target_include_directories(pendula_cuda SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    return()
endif()

# The device code, for these architectures. The tests compile it once more, for ptxrun.
function(add_device_code name type architectures)
    add_library(${name} ${type} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels.cu ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/compaction.cu)
    set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES "${architectures}" UNITY_BUILD OFF)
    target_compile_definitions(${name} PRIVATE PENDULA_TARGET=gpu)
    target_compile_options(${name} PRIVATE -fmad=false --expt-relaxed-constexpr -Xcompiler=-ffp-contract=off
        -Wno-deprecated-gpu-targets $<$<BOOL:${PENDULA_WERROR}>:--Werror=all-warnings>)
endfunction()

add_library(pendula_cuda STATIC devices.cpp engine.cpp ptx_module.cpp self_test.cpp typed_kernels.cpp)
set_target_properties(pendula_cuda PROPERTIES UNITY_BUILD ON)
target_include_directories(pendula_cuda SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(pendula_cuda PUBLIC pendula_kernels)

if(NOT PENDULA_SANITIZE)  # such builds are for the unit tests
    add_device_code(pendula_device STATIC "${CMAKE_CUDA_ARCHITECTURES}")
    target_link_libraries(pendula_cuda PRIVATE pendula_device)
endif()
