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
#include "host/system/system_text.hpp"
#include "host/system/typed_models.hpp"

namespace pendula {
namespace {

// One byte more than the limit, if it has that many.
std::string opening_of(std::ifstream& file, std::size_t limit) {
    std::string text(limit + 1, '\0');
    text.resize(file.read(text.data(), std::ssize(text)).gcount());
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        throw InputError("it is saved as UTF-16; save it as UTF-8");
    return text;
}

std::string recipe_text_in(const std::filesystem::path& path) {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) return recipe_in_store(path);
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("{}", std::generic_category().message(errno));
    const std::string extension = lowercase(path.extension().string());
    if (file.peek() == 0x89 || extension == ".png") return recipe_in_png(file);
    if (extension == ".npz") return recipe_in_npz(path);
    if (extension == ".csv") throw InputError("a table holds none, though its figure does");

    std::string text = opening_of(file, longest_recipe);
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

const ModelEntry& load_model(const std::string& name_or_path) {
    const std::string name = lowercase(trimmed(name_or_path));
    if (const ModelEntry* known = find_model(name)) return *known;

    std::error_code error;
    if (name.find_first_of("./") == std::string::npos && !std::filesystem::is_regular_file(name_or_path, error)) {
        const bool lacks_its_ending = std::filesystem::is_regular_file(name_or_path + ".toml", error);
        throw InputError("@model must be a .toml file, {}, got {}{}", alternatives(model_names()),
                         in_quotes(name_or_path),
                         lacks_its_ending ? "; add .toml for the file of that name" : suggestion(name, model_names()));
    }
    const auto read = [&] {
        if (std::filesystem::is_directory(name_or_path, error)) throw InputError("it is a folder");
        std::ifstream file(name_or_path, std::ios::binary);
        if (!file) throw InputError("{}", std::generic_category().message(errno));
        return opening_of(file, 2 * longest_system);
    };
    return typed_model(name_or_path, in_context(read, "cannot read a system from {}", in_quotes(name_or_path)));
}

}  // namespace pendula
