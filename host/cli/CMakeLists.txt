add_library(pendula_arguments STATIC arguments.cpp help.cpp program.cpp report.cpp)
target_link_libraries(pendula_arguments PUBLIC pendula PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

target_compile_options(pendula_arguments PRIVATE -O1)  # here and below, no time is spent that -O2 would save

if(PENDULA_SANITIZE)
    return()  # such builds are for the unit tests
endif()

add_executable(pendula_cli main.cpp animate.cpp compare.cpp devices.cpp fraction.cpp map.cpp models.cpp movie.cpp
    paint.cpp presets.cpp ranks.cpp run.cpp section.cpp spectrum.cpp start.cpp trace.cpp)
target_link_libraries(pendula_cli PRIVATE pendula_arguments)
target_compile_options(pendula_cli PRIVATE -O1)
set_target_properties(pendula_cli PROPERTIES OUTPUT_NAME pendula)

if(PENDULA_MPI)
    set(MPI_CXX_SKIP_MPICXX ON)
    find_package(MPI QUIET COMPONENTS CXX GLOBAL)  # the tests link the program again
endif()
if(MPI_FOUND)
    target_compile_definitions(pendula_cli PRIVATE PENDULA_MPI)
    target_link_libraries(pendula_cli PRIVATE MPI::MPI_CXX)
    target_link_options(pendula_cli PRIVATE LINKER:--as-needed)  # MPI lists libraries that would only slow the start
endif()
