#include "host/files/load_recipe.hpp"

#include <cerrno>
#include <fstream>
#include <system_error>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/files/npz.hpp"
#include "host/files/png.hpp"
#include "host/files/store/zarr.hpp"
#include "host/recipe/toml.hpp"

namespace pendula {
namespace {

std::string recipe_text_in(const std::filesystem::path& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) return recipe_in_store(path);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("{}", std::generic_category().message(errno));
    const std::string extension = lowercase(path.extension().string());
    if (file.peek() == 0x89 || extension == ".png") return recipe_in_png(file);
    if (extension == ".npz") return recipe_in_npz(path);
    if (extension == ".csv") throw InputError("a table holds none, though its figure does");

    std::string text(longest_recipe + 1, '\0');
    text.resize(file.read(text.data(), std::ssize(text)).gcount());
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw InputError("it is saved as UTF-16; save it as UTF-8");
    if (text.starts_with("\xFF\xD8")) throw InputError("it is a JPEG, and only a PNG keeps the recipe");
    if (text.size() > longest_recipe || text.contains('\0'))
        throw InputError(
            "it is not a PNG, an .npz, a .zarr store or a TOML text of at most 1 MiB, which are what hold one");
    return text;
}

}  // namespace

Recipe load_recipe(const std::filesystem::path& path) {
    return in_context([&] { return from_toml(recipe_text_in(path)); }, "cannot read a recipe from {}",
                      in_quotes(path.string()));
}

}  // namespace pendula
