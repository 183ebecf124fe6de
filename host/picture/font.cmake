# Writes the font into a source file, so that the programs run anywhere without it.
set(font_source ${CMAKE_CURRENT_BINARY_DIR}/font_bytes.cpp)
if(${PENDULA_FONT} IS_NEWER_THAN ${font_source})
    file(READ ${PENDULA_FONT} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
    file(WRITE ${font_source} "#include <span>
namespace pendula {
std::span<const unsigned char> font_bytes() {
    static const unsigned char bytes[] = \"${bytes}\";
    return {bytes, sizeof bytes - 1};
}
}")
endif()
set_source_files_properties(${font_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -w)
