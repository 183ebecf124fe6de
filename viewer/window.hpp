// The GLFW window with Dear ImGui in it. Everything inside is measured in the framebuffer's pixels, at any scale.
#pragma once

#include <deque>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "host/picture/canvas.hpp"
#include "viewer/imgui_versions.hpp"

struct GLFWwindow;

namespace pendula::viewer {

struct KeyPress {
    int key;        // GLFW's code; letters and signs follow the keyboard's layout
    int modifiers;  // likewise
    bool is_repeat;
};

class AppWindow {
  public:
    // Throws when there is no display, or no OpenGL 3.3. The size is at a scale of 1.
    explicit AppWindow(Size size);
    AppWindow(const AppWindow&) = delete;
    AppWindow& operator=(const AppWindow&) = delete;
    ~AppWindow();

    // From any thread.
    static void wake();

    // Sleeps until there is input, a wake or the timeout. Returns whether input is waiting.
    bool wait(double seconds);

    bool has_waiting_input() const { return !events_.empty(); }

    void begin_frame();
    void end_frame(Rgb background);

    Size size() const;
    double display_scale() const;
    bool is_closing() const;
    void close();
    void set_full_screen(bool is_wanted);
    bool is_full_screen() const;
    void copy(const std::string& text);

    // Of this frame.
    std::vector<KeyPress> keys;
    std::vector<std::filesystem::path> dropped;

  private:
    // ImGui sees input as a state once a frame, so a quick click would be lost. Events wait here instead, and a
    // frame takes at most one change of a button or a key.
    struct Event {
        std::function<void()> apply;
        bool is_change;
    };

    void listen();
    void press(int key, int scancode, int action, int modifiers);

    GLFWwindow* window_ = nullptr;
    std::deque<Event> events_;
    Spot cursor_{-1e30, -1e30};  // in the window's own coordinates
    MouseButtons buttons_{};
    Rect windowed_;
};

}  // namespace pendula::viewer
