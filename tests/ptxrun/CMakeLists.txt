# Linked before the library, these two take the place of the CUDA runtime and of the device code.
if(PENDULA_PTXRUN_FROM)
    # Sanitizers look at neither, so their builds may take both from another, finished build of the same sources.
    file(READ ${PENDULA_PTXRUN_FROM}/tests/ptxrun/objects.txt objects)
else()
    file(GLOB sources CONFIGURE_DEPENDS *.cpp runtime/*.cpp)
    file(STRINGS flags.txt flags REGEX "^-")
    add_library(ptxrun OBJECT ${sources})
    target_include_directories(ptxrun SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_compile_options(ptxrun PRIVATE ${flags} -fno-sanitize=all)
    set_target_properties(ptxrun PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

    # The PTX that CUDA 13 builds with no GPU in sight.
    add_device_code(ptxrun_device OBJECT 75-virtual)
    target_compile_options(ptxrun_device PRIVATE --no-compress)

    set(objects $<TARGET_OBJECTS:ptxrun> $<TARGET_OBJECTS:ptxrun_device>)
    file(GENERATE OUTPUT objects.txt CONTENT "${objects}")
endif()
add_library(ptxrun_objects INTERFACE)
target_sources(ptxrun_objects INTERFACE ${objects})
target_include_directories(ptxrun_objects SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

function(link_ptxrun target)
    target_link_libraries(${target} PRIVATE ptxrun_objects)
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY None)
endfunction()
