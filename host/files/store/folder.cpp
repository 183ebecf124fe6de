#include "host/files/store/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <random>
#include <system_error>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/base/text.hpp"

namespace pendula {
namespace {

constexpr const char* lock_name = ".pendula-lock";

std::string token_text(std::uint64_t token) {
    return fmt::format("{:016x}\n", token);
}

bool is_temporary(const std::string& name) {
    return name.starts_with(".pendula-") && name.ends_with(".part");
}

}  // namespace

StoreFolder::StoreFolder(std::filesystem::path path)
    : path_(std::move(path)), descriptor_(open_descriptor(AT_FDCWD, path_, O_RDONLY | O_DIRECTORY)) {
    if (descriptor_ >= 0) return;
    const std::string cause = std::generic_category().message(errno);
    throw InputError("cannot open the store {}: {}", in_quotes(path_.string()), cause);
}

StoreFolder::~StoreFolder() {
    std::string token = token_text(0);
    const bool still_owns = lock_ >= 0 && holds_named_lock() && pread(lock_, token.data(), token.size(), 0) > 0 &&
                            token == token_text(token_);
    if (still_owns) unlinkat(descriptor_, lock_name, 0);
    close(lock_);
    close(descriptor_);
}

std::optional<std::string> StoreFolder::read(const std::string& name) const {
    const std::filesystem::path shown = path_ / name;
    const int descriptor = open_descriptor(descriptor_, name, O_RDONLY);
    if (descriptor < 0 && (errno == ENOENT || errno == ESTALE)) return std::nullopt;
    if (descriptor < 0) throw_file_error("read", shown);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fdopen(descriptor, "rb"), std::fclose);
    struct stat status{};
    if (!file || fstat(descriptor, &status) != 0) throw_file_error("read", shown);
    std::string bytes(status.st_size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
    if (std::ferror(file.get()) != 0) throw_file_error("read", shown);
    return bytes;
}

bool StoreFolder::holds(const std::string& name) const {
    return faccessat(descriptor_, name.c_str(), F_OK, 0) == 0;
}

std::vector<std::string> StoreFolder::names_in(const std::string& folder) const {
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(
        fdopendir(open_descriptor(descriptor_, folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW)), closedir);
    std::vector<std::string> names;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the listing is this call's own
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
        if (const std::string name = entry->d_name; name != "." && name != "..") names.push_back(name);
    }
    return names;
}

bool StoreFolder::is_empty() const {
    return std::ranges::all_of(names_in("."),
                               [](const std::string& name) { return name == lock_name || is_temporary(name); });
}

bool StoreFolder::holds_named_lock() const {
    struct stat locked{}, named{};
    return fstat(lock_, &locked) == 0 && fstatat(descriptor_, lock_name, &named, 0) == 0 &&
           named.st_ino == locked.st_ino;
}

void StoreFolder::claim() {
    // An owner removes the file as it leaves, so the one that has been locked may no longer be the one of that name.
    do {
        close(lock_);
        lock_ = open_descriptor(descriptor_, lock_name, O_RDWR | O_CREAT | O_NOFOLLOW);
        if (lock_ < 0) throw_file_error("write", path_);
        if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            throw InputError("another job is writing {}; wait for it, or share the work among the ranks of one mpirun",
                             in_quotes(path_.string()));
        }
    } while (!holds_named_lock());
    std::random_device random;
    token_ = std::uint64_t{random()} << 32 | random();
    const std::string text = token_text(token_);
    if (pwrite(lock_, text.data(), text.size(), 0) != std::ssize(text) || fsync(lock_) != 0)
        throw_file_error("write", path_);

    // This also stops any write that an earlier owner has begun, since that has a file here before it checks its token.
    for (const std::string& name : names_in(".")) {
        if (is_temporary(name)) remove(name);
        if (std::isalpha(static_cast<unsigned char>(name[0])) == 0) continue;  // not an array of its own
        for (const std::string& inner : names_in(name)) {
            if (is_temporary(inner)) remove(fmt::format("{}/{}", name, inner));
        }
    }
}

void StoreFolder::check_is_ours() const {
    if (read(lock_name) == token_text(token_)) return;
    throw std::runtime_error(
        fmt::format("{} has been deleted, or taken over by another job, so this one stops", in_quotes(path_.string())));
}

void StoreFolder::write(const std::string& name, std::string_view bytes) const {
    try {
        OutputFile file(descriptor_, name, path_ / name);
        file.append(bytes);
        check_is_ours();
        file.commit();
    } catch (const std::exception&) {
        check_is_ours();  // which is then the cause to name
        throw;
    }
}

void StoreFolder::remove(const std::string& name) const {
    check_is_ours();
    if (unlinkat(descriptor_, name.c_str(), 0) != 0 && errno != ENOENT) throw_file_error("write", path_);
}

void StoreFolder::make_folder(const std::string& name) const {
    if (mkdirat(descriptor_, name.c_str(), 0777) != 0 && errno != EEXIST) throw_file_error("write", path_);
}

}  // namespace pendula
