# The viewer's state and commands need no window, so they are built, and tested, everywhere.
add_library(pendula_explorer STATIC state/explorer.cpp state/explorer_files.cpp state/exports.cpp state/map_renderer.cpp state/map_view.cpp
    state/model_switch.cpp state/navigation.cpp state/playback.cpp state/section_view.cpp)
target_link_libraries(pendula_explorer PUBLIC pendula)

if(PENDULA_SANITIZE OR NOT PENDULA_VIEWER)
    return()  # sanitized builds are for the unit tests
endif()

# conda-forge ships a loader that glad 1 has made, and Debian the generator of glad 2.
find_package(glad QUIET CONFIG)
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
if(NOT glad_FOUND AND NOT EXISTS ${glad}/src/gl.c)
    execute_process(COMMAND glad --quiet --reproducible --api gl:core=3.3 --extensions= --out-path ${glad} c)
endif()
if(NOT glad_FOUND AND EXISTS ${glad}/src/gl.c)
    set_source_files_properties(${glad}/src/gl.c PROPERTIES LANGUAGE CXX COMPILE_OPTIONS -w)
    add_library(pendula_glad STATIC ${glad}/src/gl.c)
    target_include_directories(pendula_glad SYSTEM PUBLIC ${glad}/include)
    target_compile_definitions(pendula_glad PUBLIC PENDULA_GLAD_2)
    set_target_properties(pendula_glad PROPERTIES UNITY_BUILD OFF)
    add_library(glad::glad ALIAS pendula_glad)
endif()

find_package(glfw3 3.3 QUIET)
find_path(IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
find_path(IMGUI_BACKENDS_DIR imgui_impl_glfw.h HINTS ${IMGUI_INCLUDE_DIR} PATH_SUFFIXES backends NO_DEFAULT_PATH)
find_library(IMGUI_LIBRARY imgui)
if(NOT (glfw3_FOUND AND IMGUI_BACKENDS_DIR AND IMGUI_LIBRARY AND TARGET glad::glad))
    leave_out(PENDULA_VIEWER
        "Skipping the viewer, which needs GLFW, Dear ImGui and glad (Debian: libglfw3-dev libimgui-dev python3-glad)")
    return()
endif()

add_executable(pendula_view app.cpp event_log.cpp main.cpp screen.cpp shortcuts.cpp window.cpp
    panels/controls.cpp panels/dialogs.cpp panels/map_pane.cpp panels/pendulum_pane.cpp panels/section_pane.cpp
    panels/status_line.cpp panels/toolbar.cpp)
target_compile_definitions(pendula_view PRIVATE GLFW_INCLUDE_NONE)
target_include_directories(pendula_view SYSTEM PRIVATE ${IMGUI_INCLUDE_DIR} ${IMGUI_BACKENDS_DIR})
target_link_libraries(pendula_view PRIVATE pendula_explorer pendula_arguments ${IMGUI_LIBRARY} glfw glad::glad
    ${CMAKE_DL_LIBS})
set_target_properties(pendula_view PROPERTIES OUTPUT_NAME pendula-view)

find_library(STB_LIBRARY NAMES libstb.a stb)
if(STB_LIBRARY)  # Debian's ImGui leaves its font code there
    target_link_libraries(pendula_view PRIVATE ${STB_LIBRARY})
endif()
