include(draw/font.cmake)
add_library(pendula STATIC
    accuracy.cpp catalog.cpp check.cpp deflate.cpp identity.cpp map_files.cpp npy.cpp number.cpp output_file.cpp
    paint.cpp palette.cpp parameter_values.cpp parameters.cpp plan.cpp png.cpp precise.cpp presets.cpp recipe.cpp
    recipe_file.cpp recipe_reader.cpp render.cpp spectrum.cpp survey.cpp text.cpp trace.cpp trace_text.cpp window.cpp
    engines/choice.cpp engines/dispatcher.cpp engines/gpu_pool.cpp engines/shares.cpp engines/starter.cpp
    zoom/deep_plan.cpp zoom/depth.cpp zoom/flow_spec.cpp zoom/grazes.cpp zoom/pilot.cpp zoom/precise_trajectory.cpp
    zoom/prefix_search.cpp
    analysis/compare.cpp analysis/fraction.cpp analysis/mechanics.cpp analysis/methods.cpp analysis/section.cpp
    draw/figure.cpp draw/motion_plots.cpp draw/plot.cpp draw/raster.cpp draw/scene.cpp draw/stage.cpp draw/ticks.cpp
    store/fill.cpp store/folder.cpp store/paint_store.cpp store/resume.cpp store/zarr.cpp
    studio/journey.cpp studio/movie.cpp studio/resample.cpp studio/video.cpp ${font_source})
target_include_directories(pendula SYSTEM PRIVATE ${BOOST_INCLUDE_DIR} ${TOML_INCLUDE_DIR} ${STB_INCLUDE_DIR}
    ${DEFLATE_INCLUDE_DIR})
target_link_libraries(pendula PUBLIC pendula_kernels pendula_cuda fmt::fmt
    PRIVATE nlohmann_json::nlohmann_json ${DEFLATE_LIBRARY})

# What other projects link, as pendula::pendula. It holds the CUDA runtime, so they need no toolkit.
add_library(pendula_library SHARED $<TARGET_OBJECTS:pendula>)
add_library(pendula::pendula ALIAS pendula_library)
set_target_properties(pendula_library PROPERTIES OUTPUT_NAME pendula EXPORT_NAME pendula VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} LINKER_LANGUAGE CXX)
target_compile_features(pendula_library PUBLIC cxx_std_20)
target_include_directories(pendula_library INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${CMAKE_CURRENT_SOURCE_DIR}/include>"
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/pendula>)
target_link_libraries(pendula_library PUBLIC fmt::fmt PRIVATE pendula_kernels pendula_cuda ${DEFLATE_LIBRARY})
