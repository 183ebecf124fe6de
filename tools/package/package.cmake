# cmake --install, and a .deb through cpack.
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pendula)

install(TARGETS pendula_cli)
if(TARGET pendula_view)
    install(TARGETS pendula_view OPTIONAL)  # tools/build goes on without a viewer that does not compile
    install(FILES ${here}/pendula.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES ${here}/pendula.png DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/128x128/apps)
endif()

install(TARGETS pendula_library EXPORT pendula FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/pendula)
install(EXPORT pendula NAMESPACE pendula:: FILE pendula-targets.cmake DESTINATION ${config_dir})
write_basic_package_version_file(pendula-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${here}/pendula-config.cmake ${PROJECT_BINARY_DIR}/pendula-config-version.cmake DESTINATION ${config_dir})

install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# The programs hold the font, and its licence asks to go with it.
install(FILES /usr/share/doc/fonts-inter/copyright TYPE DOC RENAME LICENSE.Inter OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Pendula project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libgl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, libfmt-dev")
include(CPack)
