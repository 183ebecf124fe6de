#include "host/files/npz.hpp"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>
#include <system_error>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/files/png.hpp"
#include "host/recipe/toml.hpp"

namespace pendula {
namespace {

// Uncompressed, as numpy.savez writes it: the digits of a fractal hardly compress.
class Archive {
  public:
    explicit Archive(const OutputFile& file)
        : file_(file), zip_(zipOpen64(file.temporary_path().c_str(), APPEND_STATUS_CREATE), close) {
        check(zip_ != nullptr);
    }

    void add(std::string_view name, std::string_view bytes) {
        begin(name);
        append(bytes);
    }

    void add(std::string_view name, const OutputFile& source) {
        begin(name);
        std::ifstream stream(source.temporary_path(), std::ios::binary);
        std::string piece(1 << 20, '\0');
        while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0)
            append(std::string_view(piece).substr(0, stream.gcount()));
        check(stream.eof() && !stream.bad());
    }

    void finish() { check(close(zip_.release()) == ZIP_OK); }

  private:
    static int close(zipFile zip) { return zipClose(zip, nullptr); }

    void check(bool is_done) const {
        if (!is_done) throw_file_error("write", file_.path());
    }

    // It also ends the array before. With no date in it, the same map gives the same file.
    void begin(std::string_view name) {
        zip_fileinfo undated{};
        undated.tmz_date.tm_mday = 1;
        constexpr int stored = 0, has_64_bit_sizes = 1;
        check(zipOpenNewFileInZip64(zip_.get(), fmt::format("{}.npy", name).c_str(), &undated, nullptr, 0, nullptr, 0,
                                    nullptr, stored, 0, has_64_bit_sizes) == ZIP_OK);
    }

    void append(std::string_view bytes) {
        check(zipWriteInFileInZip(zip_.get(), bytes.data(), bytes.size()) == ZIP_OK);
    }

    const OutputFile& file_;
    std::unique_ptr<void, int (*)(zipFile)> zip_;
};

// `shape` is empty for a single text.
std::string text_array(const std::vector<std::string>& texts, const std::vector<int>& shape) {
    std::size_t longest = 0;
    for (const std::string& text : texts) longest = std::max(longest, code_points(text).size());
    std::string bytes = npy_header(fmt::format("<U{}", longest), shape);
    for (const std::string& text : texts) {
        std::u32string padded = code_points(text);
        padded.resize(longest);
        bytes += as_text(std::as_bytes(std::span(padded)));
    }
    return bytes;
}

std::string text_list(const std::vector<std::string>& texts) {
    return text_array(texts, {static_cast<int>(texts.size())});
}

// Of the pixels' centres, less `origin`.
std::string coordinates(const Axis& axis, const Precise& origin) {
    const std::vector<double> values = axis.pixel_centers(origin);
    return npy_header("<f8", {axis.pixels}).append(as_text(std::as_bytes(std::span(values))));
}

}  // namespace

NpzWriter::NpzWriter(OutputFile& file, const Draft& plan)
    : file_(&file),
      values_file_(file.path()),
      status_file_(file.path()),
      values_(values_file_, plan),
      status_(status_file_, plan, NpyWriter::Content::status) {}

void NpzWriter::write(const Tile& tile) {
    values_.write(tile);
    status_.write(tile);
}

void NpzWriter::finish(const Draft& plan) {
    const auto& [x, y] = plan.window;
    Archive archive(*file_);
    archive.add("values", values_file_);
    archive.add("status", status_file_);
    archive.add("x", coordinates(x, 0));
    archive.add("y", coordinates(y, 0));
    archive.add("x_offset", coordinates(x, x.center));
    archive.add("y_offset", coordinates(y, y.center));
    archive.add("axes", text_list({std::string(x.parameter->name), std::string(y.parameter->name)}));
    archive.add("channels", text_list(columns_of(plan.settings.channels)));
    archive.add("status_names", text_list({status_names.begin(), status_names.end()}));
    archive.add("recipe", text_array({to_toml(plan.recipe)}, {}));
    archive.finish();
}

std::string recipe_in_npz(const std::filesystem::path& path) {
    const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen64(path.c_str()), unzClose);
    if (!zip) throw InputError("it is not an .npz archive, or is damaged");
    if (unzLocateFile(zip.get(), "recipe.npy", {}) != UNZ_OK || unzOpenCurrentFile(zip.get()) != UNZ_OK)
        throw InputError("the archive holds no recipe: Pendula did not write it");
    std::string array(longest_recipe * sizeof(char32_t), '\0');
    array.resize(std::max(0, unzReadCurrentFile(zip.get(), array.data(), array.size())));
    const bool is_whole = unzeof(zip.get()) == 1 && unzCloseCurrentFile(zip.get()) == UNZ_OK;

    const std::size_t data = array.find('\n', array.find('}')) + 1;  // the header is a dictionary, on one line
    if (!is_whole || data == 0 || !array.substr(0, data).contains("'<U"))
        throw InputError("the archive's recipe is damaged");
    std::u32string text((array.size() - data) / sizeof(char32_t), 0);
    std::memcpy(text.data(), array.data() + data, text.size() * sizeof(char32_t));
    return in_utf8(text);
}

}  // namespace pendula
