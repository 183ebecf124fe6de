#include "viewer/window.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cctype>
#include <stdexcept>

#include "viewer/gl.hpp"

namespace pendula::viewer {
namespace {

[[noreturn]] void refuse(const std::string& problem) {
    const char* detail = nullptr;
    glfwGetError(&detail);
    const std::string message = problem + (detail != nullptr ? std::string(" (") + detail + ")" : "") +
                                ".\nWithout a window, `pendula map flip -o flip.png` renders the same maps.";
    glfwTerminate();
    throw std::runtime_error(message);
}

AppWindow& owner(GLFWwindow* window) {
    return *static_cast<AppWindow*>(glfwGetWindowUserPointer(window));
}

}  // namespace

AppWindow::AppWindow(Size size) {
    if (glfwInit() == GLFW_FALSE) refuse("there is no display to open a window on");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "pendula-view");
    window_ = glfwCreateWindow(size.width, size.height, "Pendula", nullptr, nullptr);
    if (window_ == nullptr) refuse("this display has no OpenGL 3.3");
    glfwSetWindowSizeLimits(window_, 480, 360, GLFW_DONT_CARE, GLFW_DONT_CARE);
    glfwMakeContextCurrent(window_);
    load_gl();
    glfwSwapInterval(1);

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window_, false);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    listen();
}

AppWindow::~AppWindow() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
    glfwTerminate();
}

void AppWindow::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        owner(window).events_.push_back({[=] { owner(window).cursor_ = {x, y}; }, false});
    });
    glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int has_entered) {
        Spot at{-1e30, -1e30};
        if (has_entered != 0) glfwGetCursorPos(window, &at.x, &at.y);
        owner(window).events_.push_back(
            {[=] { owner(window).cursor_ = owner(window).buttons_[0] ? owner(window).cursor_ : at; }, false});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
        if (button >= std::ssize(owner(window).buttons_)) return;
        owner(window).events_.push_back({[=] { owner(window).buttons_.at(button) = action == GLFW_PRESS; }, true});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
        owner(window).events_.push_back({[=] { ImGui_ImplGlfw_ScrollCallback(window, x, y); }, false});
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        owner(window).events_.push_back({[=] { owner(window).press(key, scancode, action, modifiers); }, true});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned letter) {
        owner(window).events_.push_back({[=] { ImGui_ImplGlfw_CharCallback(window, letter); }, false});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        const std::vector<std::filesystem::path> files(paths, paths + count);
        owner(window).events_.push_back({[=] { owner(window).dropped = files; }, true});
    });
}

void AppWindow::press(int key, int scancode, int action, int modifiers) {
    if (key == GLFW_KEY_UNKNOWN) return;
    ImGui_ImplGlfw_KeyCallback(window_, key, scancode, action, modifiers);
    if (action == GLFW_RELEASE) return;
    if (const char* name = glfwGetKeyName(key, scancode);
        name != nullptr && name[0] > ' ' && name[0] <= '~' && name[1] == '\0') {
        key = name[0] == '+' ? '=' : std::toupper(name[0]);
    }
    if ((modifiers & GLFW_MOD_SUPER) != 0) modifiers = (modifiers & ~GLFW_MOD_SUPER) | GLFW_MOD_CONTROL;
    keys.push_back({key, modifiers, action == GLFW_REPEAT});
}

void AppWindow::wake() {
    glfwPostEmptyEvent();
}

bool AppWindow::wait(double seconds) {
    seconds > 0 && events_.empty() ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    return !events_.empty();
}

void AppWindow::begin_frame() {
    keys.clear();
    dropped.clear();
    for (bool has_changed = false; !has_changed && !events_.empty(); events_.pop_front()) {
        events_.front().apply();
        has_changed = events_.front().is_change;
    }

    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    Size in_points;  // which are larger than pixels on a HiDPI screen under Wayland or macOS
    glfwGetWindowSize(window_, &in_points.width, &in_points.height);
    const Spot scale{1.0 * size().width / std::max(in_points.width, 1),
                     1.0 * size().height / std::max(in_points.height, 1)};
    io.DisplaySize = {static_cast<float>(size().width), static_cast<float>(size().height)};
    io.DisplayFramebufferScale = {1, 1};
    set_mouse({static_cast<float>(cursor_.x * scale.x), static_cast<float>(cursor_.y * scale.y)}, buttons_);
    ImGui::NewFrame();
}

void AppWindow::end_frame(Rgb background) {
    ImGui::Render();
    glViewport(0, 0, size().width, size().height);
    glClearColor(background.r / 255.0F, background.g / 255.0F, background.b / 255.0F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(window_);
}

Size AppWindow::size() const {
    Size size;
    glfwGetFramebufferSize(window_, &size.width, &size.height);
    return size;
}

double AppWindow::display_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale;
}

bool AppWindow::is_closing() const {
    return glfwWindowShouldClose(window_) != 0;
}

void AppWindow::close() {
    glfwSetWindowShouldClose(window_, GLFW_TRUE);
}

bool AppWindow::is_full_screen() const {
    return glfwGetWindowMonitor(window_) != nullptr;
}

// On the monitor that holds the window's middle, so that it can be dragged to a projector first.
void AppWindow::set_full_screen(bool is_wanted) {
    if (is_wanted == is_full_screen()) return;
    auto& [left, top, width, height] = windowed_;
    if (!is_wanted) return glfwSetWindowMonitor(window_, nullptr, left, top, width, height, GLFW_DONT_CARE);

    glfwGetWindowPos(window_, &left, &top);
    glfwGetWindowSize(window_, &width, &height);
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    GLFWmonitor* chosen = glfwGetPrimaryMonitor();
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
        Rect area;
        glfwGetMonitorWorkarea(monitor, &area.col, &area.row, &area.width, &area.height);
        if (Box{1.0 * area.col, 1.0 * area.row, 1.0 * area.width, 1.0 * area.height}.holds(
                {left + width / 2.0, top + height / 2.0}))
            chosen = monitor;
    }
    if (chosen == nullptr) return;
    const GLFWvidmode* mode = glfwGetVideoMode(chosen);
    glfwSetWindowMonitor(window_, chosen, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void AppWindow::copy(const std::string& text) {
    glfwSetClipboardString(window_, text.c_str());
}

}  // namespace pendula::viewer
