// OpenGL 3.3, through glad. Debian has glad 2, and conda-forge only the version before it.
#pragma once

#ifdef PENDULA_GLAD_2
#include <glad/gl.h>
#else
#include <glad/glad.h>
#endif

#include <GLFW/glfw3.h>

namespace pendula::viewer {

// For the current context.
inline void load_gl() {
#ifdef PENDULA_GLAD_2
    gladLoadGL(glfwGetProcAddress);
#else
    gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress));
#endif
}

}  // namespace pendula::viewer
