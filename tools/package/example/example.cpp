#include <pendula.hpp>

int main() {
    const pendula::Plan plan = pendula::make_plan({{"center", "100,52"}, {"span", "20"}, {"size", "255"}});
    const pendula::OpenEngine open = pendula::open_engine();
    const pendula::Field times = pendula::render_field(plan, *open.engine);
    fmt::print("the middle pixel flips after {:.2f} s\n", times.at(127, 127));
    pendula::MapFiles(plan, {"example.png"}).write(*open.engine);
}
