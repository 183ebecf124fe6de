# The viewer's state and commands need no window, so they are built, and tested, everywhere.
add_library(pendula_explorer STATIC state/explorer.cpp state/exports.cpp state/map_renderer.cpp state/map_view.cpp
    state/navigation.cpp state/playback.cpp state/section_view.cpp)
target_link_libraries(pendula_explorer PUBLIC pendula)

if(PENDULA_SANITIZE)
    return()  # such builds are for the unit tests
endif()

find_package(glfw3 3.3 QUIET)
find_path(IMGUI_INCLUDE_DIR backends/imgui_impl_glfw.h PATH_SUFFIXES imgui)
find_library(IMGUI_LIBRARY imgui)
find_library(STB_LIBRARY NAMES libstb.a stb)  # Debian's ImGui leaves its font code there
find_program(GLAD_GENERATOR glad)
if(NOT (glfw3_FOUND AND IMGUI_INCLUDE_DIR AND IMGUI_LIBRARY AND STB_LIBRARY AND GLAD_GENERATOR))
    message(NOTICE "Skipping the viewer, which needs GLFW, Dear ImGui and glad (Debian: libglfw3-dev libimgui-dev python3-glad)")
    return()
endif()

set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
if(NOT EXISTS ${glad}/src/gl.c)
    execute_process(COMMAND ${GLAD_GENERATOR} --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c
        COMMAND_ERROR_IS_FATAL ANY)
endif()
set_source_files_properties(${glad}/src/gl.c PROPERTIES LANGUAGE CXX SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -w)

add_executable(pendula_view app.cpp event_log.cpp main.cpp screen.cpp shortcuts.cpp window.cpp ${glad}/src/gl.c
    panels/controls.cpp panels/dialogs.cpp panels/map_pane.cpp panels/pendulum_pane.cpp panels/section_pane.cpp
    panels/status_line.cpp panels/toolbar.cpp)
target_compile_definitions(pendula_view PRIVATE GLFW_INCLUDE_NONE)
target_include_directories(pendula_view SYSTEM PRIVATE ${glad}/include ${IMGUI_INCLUDE_DIR})
target_link_libraries(pendula_view PRIVATE pendula_explorer pendula_arguments ${IMGUI_LIBRARY} ${STB_LIBRARY} glfw ${CMAKE_DL_LIBS})
set_target_properties(pendula_view PROPERTIES OUTPUT_NAME pendula-view)
