// Times the default map through the shared library, from recipe to values, as another program would call it.
#include <chrono>
#include <pendula.hpp>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const pendula::OpenEngine open = pendula::open_engine({.backend = "cpu"});
    const auto start = std::chrono::steady_clock::now();
    pendula::render_field(pendula::make_plan({{"size", argv[1]}}), *open.engine);
    fmt::print("{}\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
