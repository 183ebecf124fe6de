# Finds the libraries, and lists all that are missing at once.
set(missing_libraries "")

# Notes a library as missing unless the variable `found` is true.
macro(need found what debian_package)
    if(NOT ${found})
        string(APPEND missing_libraries "\n  ${what} (Debian: ${debian_package})")
    endif()
endmacro()

# Says that an optional part is left out, or fails when its option is REQUIRED.
function(leave_out option message)
    if(${option} STREQUAL REQUIRED)
        message(FATAL_ERROR "${option} is REQUIRED. ${message}")
    endif()
    message(NOTICE "${message}")
endfunction()

find_package(Threads REQUIRED)
find_package(CLI11 QUIET)
find_package(fmt QUIET)
find_package(nlohmann_json QUIET)
find_package(ZLIB QUIET)
find_path(BOOST_INCLUDE_DIR boost/numeric/odeint.hpp)  # conda-forge's headers come without a CMake package
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h)
find_path(TOML_INCLUDE_DIR toml++/toml.h)  # its CMake target would add a shared library
find_path(STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
find_library(ISAL_LIBRARY isal)
find_path(MINIZIP_INCLUDE_DIR minizip/zip.h)
find_library(MINIZIP_LIBRARY minizip)
find_path(CSV_INCLUDE_DIR csv.h)
find_library(CSV_LIBRARY csv)
find_path(QD_INCLUDE_DIR qd/dd_real.h)
find_library(QD_LIBRARY qd)
find_file(PENDULA_FONT NAMES Inter-Regular.otf Inter-Regular.ttf PATHS /usr/share/fonts /Library/Fonts ~/Library/Fonts
    PATH_SUFFIXES opentype/inter share/fonts inter OTF TTF)

need(BOOST_INCLUDE_DIR "Boost's headers, 1.74 or later" libboost-dev)
need(CLI11_FOUND CLI11 libcli11-dev)
need(fmt_FOUND fmt libfmt-dev)
need(nlohmann_json_FOUND "nlohmann JSON" nlohmann-json3-dev)
need(HIGHWAY_INCLUDE_DIR Highway libhwy-dev)
need(TOML_INCLUDE_DIR toml++ libtomlplusplus-dev)
need(STB_INCLUDE_DIR stb libstb-dev)
need(ISAL_INCLUDE_DIR ISA-L libisal-dev)
need(ZLIB_FOUND zlib zlib1g-dev)
need(MINIZIP_INCLUDE_DIR minizip libminizip-dev)
need(CSV_INCLUDE_DIR libcsv libcsv-dev)
need(QD_INCLUDE_DIR QD libqd-dev)
need(PENDULA_FONT "The font Inter; or set PENDULA_FONT to a font file with Greek letters" fonts-inter)

if(PENDULA_TESTS)
    find_package(GTest QUIET CONFIG)
    find_program(PYTEST NAMES pytest-3 pytest)
    need(GTest_FOUND GoogleTest "libgtest-dev libgmock-dev")
    need(PYTEST "pytest, NumPy and Pillow" "python3-pytest python3-numpy python3-pil")
endif()

if(missing_libraries)
    message(FATAL_ERROR "Pendula needs these; install them, or add their folders to CMAKE_PREFIX_PATH:${missing_libraries}")
endif()
