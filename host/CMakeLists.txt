add_library(pendula STATIC
    accuracy.cpp catalog.cpp check.cpp engines.cpp map_files.cpp npy.cpp number.cpp output_file.cpp paint.cpp
    palette.cpp parameter_values.cpp parameters.cpp plan.cpp png.cpp precise.cpp presets.cpp recipe.cpp
    recipe_file.cpp render.cpp spectrum.cpp survey.cpp text.cpp trace.cpp window.cpp
    zoom/deep_plan.cpp zoom/flow_spec.cpp zoom/grazes.cpp zoom/pilot.cpp zoom/precise_trajectory.cpp zoom/shared_prefix.cpp)
# A unity build includes these sources, and GCC then takes their unnamed namespaces for a header's.
target_compile_options(pendula PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_include_directories(pendula SYSTEM PRIVATE ${TOML_INCLUDE_DIR} ${STB_INCLUDE_DIR} ${DEFLATE_INCLUDE_DIR})
target_link_libraries(pendula PUBLIC pendula_kernels pendula_cuda fmt::fmt PRIVATE Boost::headers ${DEFLATE_LIBRARY})

add_library(pendula_arguments STATIC cli/arguments.cpp cli/help.cpp cli/report.cpp)
target_link_libraries(pendula_arguments PUBLIC pendula PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(pendula_cli cli/main.cpp cli/devices.cpp cli/map.cpp cli/presets.cpp cli/spectrum.cpp cli/trace.cpp)
target_link_libraries(pendula_cli PRIVATE pendula_arguments)
set_target_properties(pendula_cli PROPERTIES OUTPUT_NAME pendula)
