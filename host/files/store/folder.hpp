// A store's folder, held open, so that every read and write goes to that very folder whatever happens to its name.
//
// One job at a time owns it. The owner locks a file in it, and writes a random token there. Each write checks the
// token, which stops a job that has lost the folder: one that was suspended while the store was deleted, a rank whose
// leader has died, or the earlier of two on a file system that has no locks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pendula {

class StoreFolder {
  public:
    // Throws `InputError` when it cannot be opened.
    explicit StoreFolder(std::filesystem::path path);
    StoreFolder(const StoreFolder&) = delete;
    StoreFolder& operator=(const StoreFolder&) = delete;
    ~StoreFolder();

    const std::filesystem::path& path() const { return path_; }

    // Names are relative to the folder. Nothing if the file is missing; throws if it is there and cannot be read.
    std::optional<std::string> read(const std::string& name) const;

    // Whether it holds nothing but what a killed job may leave.
    bool is_empty() const;
    bool holds(const std::string& name) const;

    // Makes this job the owner, and clears what a killed one has left. Throws `InputError` when there is another.
    void claim();

    // Lets another process of the owning job write too.
    std::uint64_t token() const { return token_; }
    void join(std::uint64_t token) { token_ = token; }

    // These throw once the folder is no longer this job's. A file appears whole or not at all.
    void check_is_ours() const;
    void write(const std::string& name, std::string_view bytes) const;
    void remove(const std::string& name) const;
    void make_folder(const std::string& name) const;

  private:
    std::vector<std::string> names_in(const std::string& folder) const;
    bool holds_named_lock() const;

    std::filesystem::path path_;
    int descriptor_;
    int lock_ = -1;
    std::uint64_t token_ = 0;
};

}  // namespace pendula
