// Drawing in the window: ImGui as a `Canvas`, pictures as textures, and the look of the widgets.
#pragma once

#include <imgui.h>

#include <map>
#include <memory>
#include <string>

#include "host/picture/canvas.hpp"
#include "viewer/imgui_versions.hpp"

namespace pendula::viewer {

inline ImVec2 vec(Spot spot) {
    return {static_cast<float>(spot.x), static_cast<float>(spot.y)};
}

inline Spot mouse() {
    return {ImGui::GetIO().MousePos.x, ImGui::GetIO().MousePos.y};
}

ImVec4 vec(Ink ink);

inline constexpr Rgb panel_colour = rgb(0x171a24);
inline constexpr Rgb error_colour = rgb(0xff8a7a);

// Rebuilds the fonts and the style for a size of text. Call it between frames.
void apply_style(const Theme& theme);

// Draws into the current ImGui window.
class ScreenCanvas final : public Canvas {
  public:
    void stroke(std::span<const Spot> points, double width, Ink ink) override;
    void disc(Spot center, double radius, Ink ink) override;
    void fill(Box box, Ink ink) override;
    void text(Spot at, std::string_view text, const Lettering& lettering) override;
    double text_width(std::string_view text, double size) const override;
    void clip(Box box) override;
    void unclip() override;

    // A ring that shows on any colour.
    void mark(Spot center, double em);
};

// Uploads each picture once, and frees it when it is no longer drawn.
class Textures {
  public:
    // The part of `place` that lies inside `visible`. A coarse picture is blurred rather than blocky.
    void draw(const std::shared_ptr<const Image>& image, Box place, Box visible);
    void begin_frame();

  private:
    struct Texture {
        unsigned name;
        bool is_used;
    };
    std::map<std::shared_ptr<const Image>, Texture> textures_;
};

// A fixed ImGui window, for as long as this lives.
class Panel {
  public:
    Panel(const char* name, Box box, Spot padding = {}, ImGuiWindowFlags flags = ImGuiWindowFlags_NoBackground | fixed);
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;
    ~Panel() { ImGui::End(); }

    static constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
};

// Takes the mouse inside a box. ImGui's IsItem… functions then speak of it.
void mouse_area(const char* name, Box box);

// Call inside a menu or a list that has popped up.
void close_on_escape();

// For the item before it.
void tooltip(const std::string& text);

}  // namespace pendula::viewer
