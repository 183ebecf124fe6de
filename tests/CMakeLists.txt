# Tests spend their time in the library, so optimising them would only slow the build.
function(add_tests name type)
    list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    if(type STREQUAL PROGRAM)
        add_executable(${name} ${sources})
    else()
        add_library(${name} OBJECT ${sources})
    endif()
    target_link_libraries(${name} PRIVATE pendula GTest::gmock_main)
    target_compile_options(${name} PRIVATE -O0)
endfunction()

add_tests(engine_contract OBJECT support/engine_contract.cpp)

add_tests(unit_tests PROGRAM unit/*_test.cpp)
target_link_libraries(unit_tests PRIVATE engine_contract pendula_arguments pendula_explorer)

# A sanitizer slows a step twentyfold. So it is spared the tests that only step for long through code that others reach,
# and those that need a pilot of full size.
if(PENDULA_SANITIZE STREQUAL thread)
    set(only Viewer.*:MapRenderer.*:Engines.Stop*:Png.*:Render.*Sink*-*Pilot*:Viewer.EveryModel*:Viewer.InADeepZoom*)
elseif(PENDULA_SANITIZE)
    set(only -Pilot.*:Viewer.SaysWhenThePilot*:Zoom.AGivenStep*:Viewer.EveryModel*:Render.MirrorIsOff*:Functions.*:TypedMaps.*:MachineCode.For*)
else()
    set(only *)
endif()
add_test(NAME unit COMMAND unit_tests --gtest_brief=1 --gtest_filter=${only})

if(PENDULA_HAS_CUDA)
    add_subdirectory(ptxrun)
    link_ptxrun(unit_tests)

    # What a GPU must pass. Here ptxrun is that GPU; tools/gpu-check runs gpu_tests on a real one.
    add_tests(gpu_checks OBJECT gpu/*_test.cpp)
    target_compile_options(gpu_checks PRIVATE -O1)  # one goes through every float

    add_tests(cuda_tests PROGRAM cuda/*_test.cpp)
    link_ptxrun(cuda_tests)
    cmake_path(REPLACE_FILENAME CMAKE_CUDA_COMPILER ptxas OUTPUT_VARIABLE ptxas)
    target_compile_definitions(cuda_tests PRIVATE PENDULA_PTXAS="${ptxas}")
    target_link_libraries(cuda_tests PRIVATE gpu_checks engine_contract pendula_explorer)
    if(PENDULA_SANITIZE STREQUAL thread)
        set(cuda_only Auto.*:SeveralGpus.*:ViewerOnGpu.*)
    endif()
    if(PENDULA_SANITIZE)
        set(cuda_spared :Auto.AJobIsJudgedByItsWork*:Faults.NoKernelTakesOver*:GeneratedPtx.*)
    endif()
    add_test(NAME cuda COMMAND cuda_tests --gtest_brief=1 --gtest_filter=${cuda_only}-Reciprocal.EveryFloat${cuda_spared})
endif()

if(PENDULA_SANITIZE)
    return()
endif()

# The library as its users see it: through its header, in the oldest standard that that allows.
add_executable(library_tests library/library_test.cpp)
set_target_properties(library_tests PROPERTIES CXX_STANDARD 20)
target_link_libraries(library_tests PRIVATE pendula::pendula GTest::gmock_main)
target_compile_options(library_tests PRIVATE -O0)
add_test(NAME library COMMAND library_tests --gtest_brief=1)

if(PENDULA_HAS_CUDA)
    add_executable(gpu_tests)
    target_link_libraries(gpu_tests PRIVATE gpu_checks engine_contract pendula GTest::gmock_main)

    add_executable(pendula-ptx $<TARGET_OBJECTS:pendula_cli>)
    link_ptxrun(pendula-ptx)
    target_link_libraries(pendula-ptx PRIVATE $<TARGET_PROPERTY:pendula_cli,LINK_LIBRARIES>)
    add_test(NAME same_bits COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ptxrun/check $<TARGET_FILE:pendula-ptx>)
endif()

if(TARGET pendula_view)
    add_library(hidpi MODULE support/hidpi.cpp)
    target_link_libraries(hidpi PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(hidpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} UNITY_BUILD OFF)
endif()

add_test(NAME end_to_end COMMAND ${PYTEST} -q -p no:cacheprovider --durations=5 ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
set_tests_properties(end_to_end PROPERTIES ENVIRONMENT PENDULA_BUILD_DIR=${PROJECT_BINARY_DIR})
