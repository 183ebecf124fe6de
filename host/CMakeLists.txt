include(picture/font.cmake)
include(system/shipped.cmake)

# Each room uses only those before it, which tools/lint checks.
set(rooms base system recipe plan render tune motion picture files studio)
foreach(room IN LISTS rooms)
    file(GLOB_RECURSE room_sources CONFIGURE_DEPENDS ${room}/*.cpp)
    list(APPEND sources ${room_sources})
endforeach()
add_library(pendula STATIC ${sources} ${font_source})
target_include_directories(pendula SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${TOML_INCLUDE_DIR} ${STB_INCLUDE_DIR}
    ${ISAL_INCLUDE_DIR} ${MINIZIP_INCLUDE_DIR} ${CSV_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pendula PUBLIC pendula_kernels pendula_cuda fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB ${ISAL_LIBRARY} ${MINIZIP_LIBRARY} ${CSV_LIBRARY})

if(PENDULA_SANITIZE)
    return()  # such builds are for the unit tests
endif()

# What other projects link, as pendula::pendula. It holds the CUDA runtime, so they need no toolkit, and it exports only
# what its one header declares.
add_library(pendula_library SHARED api/analyses.cpp api/maps.cpp)
add_library(pendula::pendula ALIAS pendula_library)
set_target_properties(pendula_library PROPERTIES OUTPUT_NAME pendula EXPORT_NAME pendula VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_sources(pendula_library PUBLIC FILE_SET HEADERS BASE_DIRS api/include FILES api/include/pendula.hpp)
target_compile_features(pendula_library INTERFACE cxx_std_20)
target_link_libraries(pendula_library PUBLIC fmt::fmt PRIVATE pendula)
target_link_options(pendula_library PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
