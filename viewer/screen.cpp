#include "viewer/screen.hpp"

#include <cmath>
#include <vector>

#include "viewer/gl.hpp"

namespace pendula::viewer {
namespace {

ImU32 packed(Ink ink) {
    return ImGui::ColorConvertFloat4ToU32(vec(ink));
}

// Of the sizes that are baked, so that text is never resampled.
ImFont* font_nearest(double size) {
    const ImVector<ImFont*>& fonts = ImGui::GetIO().Fonts->Fonts;
    return *std::ranges::min_element(fonts, {}, [size](const ImFont* font) { return std::fabs(size_of(font) - size); });
}

void bake_fonts(const Theme& theme) {
    // Latin, Greek, punctuation, subscripts, arrows, minus and root.
    static constexpr std::array<ImWchar, 15> letters{0x20,   0x17F,  0x391,  0x3C9,  0x2013, 0x2033, 0x2080, 0x2084,
                                                     0x2190, 0x2193, 0x2212, 0x2212, 0x221A, 0x221A, 0};
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    atlas.Clear();
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15F;
    for (const double size : {theme.em, theme.small()}) {
        atlas.AddFontFromMemoryTTF(const_cast<unsigned char*>(font_bytes().data()),
                                   static_cast<int>(font_bytes().size()), static_cast<float>(std::round(size)), &config,
                                   letters.data());
    }
    upload_fonts();
}

}  // namespace

ImVec4 vec(Ink ink) {
    return {ink.colour.r / 255.0F, ink.colour.g / 255.0F, ink.colour.b / 255.0F, static_cast<float>(ink.opacity)};
}

void apply_style(const Theme& theme) {
    bake_fonts(theme);
    ImGuiStyle& style = ImGui::GetStyle() = ImGuiStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 5};
    style.ScrollbarSize = 10;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = 4;
    style.PopupRounding = 6;
    style.ScaleAllSizes(static_cast<float>(theme.em / 16));

    const auto paint = [&](Ink ink, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = vec(ink);
    };
    const Rgb accent = theme.series[0];
    paint({theme.text}, {ImGuiCol_Text});
    paint({theme.faint}, {ImGuiCol_TextDisabled});
    paint({panel_colour}, {ImGuiCol_WindowBg});
    paint({rgb(0x1e2230)}, {ImGuiCol_PopupBg, ImGuiCol_Header, ImGuiCol_TitleBg, ImGuiCol_TitleBgActive});
    paint({rgb(0x272c3c)}, {ImGuiCol_FrameBg, ImGuiCol_Button});
    paint({rgb(0x363d53)}, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_Border,
                            ImGuiCol_Separator, ImGuiCol_ScrollbarGrab});
    paint({mixed(panel_colour, accent, 0.4)},
          {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
    paint({accent}, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
    paint({accent, 0.55}, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
    paint({{}, 0}, {ImGuiCol_ScrollbarBg});
    paint({{}, 0.55}, {ImGuiCol_ModalWindowDimBg});
}

void ScreenCanvas::stroke(std::span<const Spot> points, double width, Ink ink) {
    constexpr std::size_t longest = 8000;  // points that 16-bit indices can hold
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (std::size_t first = 0; first + 1 < points.size(); first += longest - 1) {
        for (const Spot& point : points.subspan(first, std::min(longest, points.size() - first)))
            list.PathLineToMergeDuplicate(vec(point));
        stroke_path(list, packed(ink), static_cast<float>(width));
    }
}

void ScreenCanvas::disc(Spot center, double radius, Ink ink) {
    ImGui::GetWindowDrawList()->AddCircleFilled(vec(center), static_cast<float>(radius), packed(ink),
                                                radius > 4 ? 32 : 12);
}

void ScreenCanvas::mark(Spot center, double em) {
    for (const auto& [width, ink] : {std::pair{0.27, Ink{rgb(0x000000), 0.7}}, std::pair{0.12, Ink{rgb(0xffffff)}}}) {
        ImGui::GetWindowDrawList()->AddCircle(vec(center), static_cast<float>(0.45 * em), packed(ink), 32,
                                              static_cast<float>(width * em));
    }
}

void ScreenCanvas::fill(Box box, Ink ink) {
    ImGui::GetWindowDrawList()->AddRectFilled(vec(Spot{std::round(box.x), std::round(box.y)}),
                                              vec(Spot{std::round(box.right()), std::round(box.bottom())}),
                                              packed(ink));
}

void ScreenCanvas::text(Spot at, std::string_view text, const Lettering& lettering) {
    if (text.empty()) return;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImFont* font = font_nearest(lettering.size);
    const ImVec2 pivot = vec(Spot{std::round(at.x), std::round(at.y)});
    const Spot corner{pivot.x - std::round(lettering.anchor.x * text_width(text, lettering.size)),
                      pivot.y - std::round(lettering.anchor.y * size_of(font))};

    // Text outside the clip is dropped, and upward text is still flat at that point.
    const int first = list.VtxBuffer.Size;
    const ImVec4 everywhere{-1e6, -1e6, 1e6, 1e6};
    font->RenderText(&list, size_of(font), vec(corner), packed({lettering.colour}), everywhere, text.data(),
                     text.data() + text.size());
    for (int i = first; lettering.runs_upward && i < list.VtxBuffer.Size; ++i) {
        ImVec2& position = list.VtxBuffer[i].pos;
        position = {pivot.x + (position.y - pivot.y), pivot.y - (position.x - pivot.x)};
    }
}

double ScreenCanvas::text_width(std::string_view text, double size) const {
    ImFont* font = font_nearest(size);
    return text.empty() ? 0 : font->CalcTextSizeA(size_of(font), 1e30F, 0, text.data(), text.data() + text.size()).x;
}

void ScreenCanvas::clip(Box box) {
    ImGui::GetWindowDrawList()->PushClipRect(vec(box.at(0, 0)), vec(box.at(1, 1)), true);
}

void ScreenCanvas::unclip() {
    ImGui::GetWindowDrawList()->PopClipRect();
}

void Textures::draw(const std::shared_ptr<const Image>& image, Box place, Box visible) {
    const Spot from{std::max(place.x, visible.x), std::max(place.y, visible.y)};
    const Spot to{std::min(place.right(), visible.right()), std::min(place.bottom(), visible.bottom())};
    if (from.x >= to.x || from.y >= to.y) return;

    auto& [name, is_used] = textures_[image];
    is_used = true;
    if (name == 0) {
        glGenTextures(1, &name);
        glBindTexture(GL_TEXTURE_2D, name);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, image->size.width, image->size.height, 0, GL_RGB, GL_UNSIGNED_BYTE,
                     image->cells.data());
    }
    const GLint filter = std::fabs(place.width - image->size.width) < 0.01 ? GL_NEAREST : GL_LINEAR;
    glBindTexture(GL_TEXTURE_2D, name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);

    const auto share = [&](Spot spot) {
        return vec(Spot{(spot.x - place.x) / place.width, (spot.y - place.y) / place.height});
    };
    ImGui::GetWindowDrawList()->AddImage(texture_id(name), vec(from), vec(to), share(from), share(to));
}

void Textures::begin_frame() {
    std::erase_if(textures_, [](const auto& entry) {
        if (!entry.second.is_used) glDeleteTextures(1, &entry.second.name);
        return !entry.second.is_used;
    });
    for (auto& entry : textures_) entry.second.is_used = false;
}

Panel::Panel(const char* name, Box box, Spot padding, ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(vec(box.at(0, 0)));
    ImGui::SetNextWindowSize(vec(Spot{box.width, box.height}));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, vec(padding));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar(2);
}

void mouse_area(const char* name, Box box) {
    ImGui::SetCursorScreenPos(vec(box.at(0, 0)));
    ImGui::InvisibleButton(name, vec(Spot{std::max(box.width, 1.0), std::max(box.height, 1.0)}),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
}

void close_on_escape() {
    if (was_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
}

void tooltip(const std::string& text) {
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
    ImGui::TextUnformatted(text.c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace pendula::viewer
