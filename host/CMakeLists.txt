include(picture/font.cmake)

# Each room uses only those before it, which tools/lint checks.
set(rooms base system recipe plan render tune motion picture files studio)
foreach(room IN LISTS rooms)
    file(GLOB_RECURSE room_sources CONFIGURE_DEPENDS ${room}/*.cpp)
    list(APPEND sources ${room_sources})
endforeach()
add_library(pendula STATIC ${sources} ${font_source})
target_include_directories(pendula SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${TOML_INCLUDE_DIR} ${STB_INCLUDE_DIR}
    ${DEFLATE_INCLUDE_DIR} ${MINIZIP_INCLUDE_DIR} ${CSV_INCLUDE_DIR})
set(file_libraries ${DEFLATE_LIBRARY} ${MINIZIP_LIBRARY} ${CSV_LIBRARY})
target_link_libraries(pendula PUBLIC pendula_kernels pendula_cuda fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json ${file_libraries})

# What other projects link, as pendula::pendula. It holds the CUDA runtime, so they need no toolkit.
add_library(pendula_library SHARED $<TARGET_OBJECTS:pendula>)
add_library(pendula::pendula ALIAS pendula_library)
set_target_properties(pendula_library PROPERTIES OUTPUT_NAME pendula EXPORT_NAME pendula VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINKER_LANGUAGE CXX)
target_compile_features(pendula_library PUBLIC cxx_std_20)
target_include_directories(pendula_library INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${CMAKE_CURRENT_SOURCE_DIR}/api/include>"
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/pendula>)
target_link_libraries(pendula_library PUBLIC fmt::fmt PRIVATE pendula_kernels pendula_cuda ${file_libraries})
