# The CUDA engine's own source, compiled for the CPU. Linked first, it takes the real engine's place.
add_library(emulated_cuda OBJECT support/emulated_cuda.cpp)
target_include_directories(emulated_cuda SYSTEM PRIVATE ${THRUST_INCLUDE_DIR})
target_compile_definitions(emulated_cuda PRIVATE PENDULA_TARGET=emulated THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)

# Shared by the emulated engine and the real one.
add_library(engine_tests OBJECT unit/engines_test.cpp)
target_link_libraries(engine_tests PUBLIC pendula GTest::gmock_main)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*_test.cpp)
list(FILTER unit_sources EXCLUDE REGEX engines_test)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE emulated_cuda engine_tests pendula_arguments pendula_explorer)
if(PENDULA_SANITIZE STREQUAL thread)
    set(only --gtest_filter=Viewer.*:MapRenderer.*:Engines.Stop*)
endif()
add_test(NAME unit COMMAND unit_tests --gtest_brief=1 ${only})

# Tests spend their time in the library, so optimising them would only slow the build.
target_compile_options(engine_tests PRIVATE -O0)
target_compile_options(unit_tests PRIVATE -O0)

if(PENDULA_HAS_CUDA)
    add_executable(gpu_tests)  # run by tools/gpu-check
    target_link_libraries(gpu_tests PRIVATE engine_tests)
endif()

if(NOT PENDULA_SANITIZE)
    add_test(NAME end_to_end COMMAND ${PYTEST} -q -p no:cacheprovider --durations=5 ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
    set_tests_properties(end_to_end PROPERTIES ENVIRONMENT PENDULA_BUILD_DIR=${PROJECT_BINARY_DIR})
endif()
