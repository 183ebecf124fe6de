// All that differs between the versions of Dear ImGui that distributions ship, from 1.86 on.
#pragma once

#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include <array>
#include <bit>
#include <cstdint>

namespace pendula::viewer {

using MouseButtons = std::array<bool, 5>;

// Call between the backend's NewFrame and ImGui's, to overrule what the backend has read from the window.
inline void set_mouse(ImVec2 position, const MouseButtons& buttons) {
    ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
    io.ConfigInputTrickleEventQueue = false;  // so that the last event of the frame wins, and none waits for the next
    io.AddMousePosEvent(position.x, position.y);
    for (int button = 0; button < std::ssize(buttons); ++button) io.AddMouseButtonEvent(button, buttons[button]);
#else
    io.MousePos = position;
    for (int button = 0; button < std::ssize(buttons); ++button) io.MouseDown[button] = buttons[button];
#endif
}

inline bool was_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM >= 18700
    return ImGui::IsKeyPressed(key, false);
#else
    return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
#endif
}

// A pointer before 1.91.4, and an integer since.
inline ImTextureID texture_id(unsigned gl_name) {
    return std::bit_cast<ImTextureID>(std::uint64_t{gl_name});
}

// In pixels, as it was added to the atlas.
inline float size_of(const ImFont* font) {
#if IMGUI_VERSION_NUM >= 19200
    return font->LegacySize;
#else
    return font->FontSize;
#endif
}

// Call after changing the atlas. From 1.92 the backend keeps up by itself.
inline void upload_fonts() {
#if IMGUI_VERSION_NUM < 19200
    ImGui_ImplOpenGL3_NewFrame();  // creates its objects, the first time
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ImGui_ImplOpenGL3_CreateFontsTexture();
#endif
}

inline void stroke_path(ImDrawList& list, ImU32 colour, float width) {
#if IMGUI_VERSION_NUM >= 19280
    list.PathStroke(colour, width);
#else
    list.PathStroke(colour, ImDrawFlags_None, width);
#endif
}

}  // namespace pendula::viewer
