// Files that appear whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <list>
#include <string>
#include <string_view>
#include <vector>

namespace pendula {

// Throws `std::system_error` for what `errno` holds, with a message such as "cannot write 'a.png'".
[[noreturn]] void throw_file_error(std::string_view verb, const std::filesystem::path& path);

// Collects its bytes under a hidden name beside the destination. Unless committed, it leaves nothing behind.
class OutputFile {
  public:
    enum class IfExists : std::uint8_t { replace, pick_new_name };

    // Throws `InputError` when the path cannot be written, so make it before computing.
    explicit OutputFile(std::filesystem::path path, IfExists if_exists = IfExists::replace);

    // The file `name` under a folder that is open, and that outlives it. Messages call it `path`.
    OutputFile(int folder, std::filesystem::path name, std::filesystem::path path);

    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    // These throw `std::system_error`, as on a full disk. Several threads may call `write_at` at once.
    void append(std::string_view bytes);
    void write_at(std::uint64_t offset, std::string_view bytes) const;
    void flush() const;  // waits for the disk

    // Gives every file its name, once all of them are safely on disk.
    static void commit(std::list<OutputFile>& files);
    void commit();

    // The path as the user gave it; after `commit`, with any number that made it new.
    const std::filesystem::path& path() const { return path_; }

    // For another program or a library that is to write the bytes.
    int descriptor() const { return descriptor_; }
    const std::filesystem::path& temporary_path() const { return temporary_; }

    // Removes every uncommitted file of the process and blocks further commits. For use just before exiting.
    static void abandon_all();

  private:
    void begin();
    [[noreturn]] void fail() const { throw_file_error("write", path_); }
    void publish();
    void claim_new_name();

    std::filesystem::path path_;
    int folder_;                         // to which the next two are relative
    std::filesystem::path destination_;  // with links followed
    std::filesystem::path temporary_;
    IfExists if_exists_;
    int descriptor_ = -1;
    std::uint64_t appended_ = 0;  // bytes
};

// As `openat`, but never giving the number of a closed standard stream, whose text would then land in the file.
int open_descriptor(int folder, const std::filesystem::path& name, int flags);

// An estimate, from a trial that leaves nothing behind; 0 for so few bytes that they are not worth one.
double seconds_to_write(double bytes, const std::filesystem::path& beside);

// Writes a whole file in one go.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// Throws `InputError` when writing the path would destroy one of the inputs, under any of its names.
void check_is_no_input(const std::filesystem::path& path, const std::vector<std::filesystem::path>& inputs);

// The lower-case extension, which must be one of `allowed`; otherwise throws `InputError`.
std::string checked_extension(const std::filesystem::path& path, const std::vector<std::string>& allowed);

}  // namespace pendula
