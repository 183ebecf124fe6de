// Preloaded into the viewer, it makes X11 look like a HiDPI screen under Wayland or macOS: GLFW then measures the
// window and the pointer in points of two pixels. The window always has the focus, so ImGui's backend reads the
// pointer.
#include <dlfcn.h>

struct GLFWwindow;
using CursorCallback = void (*)(GLFWwindow*, double, double);

namespace {

template <class Function>
Function* real(Function* /*ours*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

void glfwGetWindowSize(GLFWwindow* window, int* width, int* height) {
    real(glfwGetWindowSize, __func__)(window, width, height);
    *width /= 2;
    *height /= 2;
}

void glfwGetCursorPos(GLFWwindow* window, double* x, double* y) {
    real(glfwGetCursorPos, __func__)(window, x, y);
    *x /= 2;
    *y /= 2;
}

CursorCallback glfwSetCursorPosCallback(GLFWwindow* window, CursorCallback callback) {
    static CursorCallback in_points = nullptr;
    in_points = callback;
    return real(glfwSetCursorPosCallback, __func__)(
        window, [](GLFWwindow* moved_in, double x, double y) { in_points(moved_in, x / 2, y / 2); });
}

int glfwGetWindowAttrib(GLFWwindow* window, int attribute) {
    constexpr int focused = 0x20001;
    return attribute == focused ? 1 : real(glfwGetWindowAttrib, __func__)(window, attribute);
}

}  // extern "C"
