# Linked before the library, these two take the place of the CUDA runtime and of the device code.
file(GLOB sources CONFIGURE_DEPENDS *.cpp runtime/*.cpp)
file(STRINGS flags.txt flags REGEX "^-")
add_library(ptxrun OBJECT ${sources})
target_include_directories(ptxrun SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_compile_options(ptxrun PRIVATE ${flags} -fno-sanitize=all)
set_target_properties(ptxrun PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# The PTX that CUDA 13 builds with no GPU in sight.
add_device_code(ptxrun_device OBJECT 75-virtual)
target_compile_options(ptxrun_device PRIVATE --no-compress)

function(link_ptxrun target)
    target_link_libraries(${target} PRIVATE ptxrun ptxrun_device)
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY None)
endfunction()
