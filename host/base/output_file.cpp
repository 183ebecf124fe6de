#include "host/base/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <mutex>
#include <random>
#include <set>
#include <system_error>

#include "host/base/error.hpp"
#include "host/base/stopwatch.hpp"
#include "host/base/text.hpp"

namespace pendula {
namespace {

namespace fs = std::filesystem;

// The temporary files of the process. Holding the mutex keeps an interrupt from landing between two renames.
struct Pending {
    std::mutex mutex;
    std::set<std::pair<int, fs::path>> paths;  // each under its open folder
};

Pending& pending() {
    static auto* const instance = new Pending;  // never destroyed: an interrupt can come while the process exits
    return *instance;
}

int create(int folder, const fs::path& name) {
    return open_descriptor(folder, name, O_WRONLY | O_CREAT | O_EXCL);
}

std::string temporary_name() {
    return fmt::format(".pendula-{}-{:08x}.part", getpid(), std::random_device()());
}

[[noreturn]] void refuse(const fs::path& path, std::string_view reason) {
    throw InputError("cannot write {}: {}", in_quotes(path.string()), reason);
}

fs::path replaceable_target(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) return path;
    if (error) refuse(path, error.message());
    if (!fs::is_regular_file(status))
        refuse(path, fs::is_directory(status) ? "it is a folder" : "it is not a regular file");
    if (access(path.c_str(), W_OK) != 0) refuse(path, "the file is read-only");
    return fs::canonical(path);
}

}  // namespace

void throw_file_error(std::string_view verb, const fs::path& path) {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(),
                            fmt::format("cannot {} {}", verb, in_quotes(path.string())));
}

int open_descriptor(int folder, const fs::path& name, int flags) {
    const int descriptor = openat(folder, name.c_str(), flags | O_CLOEXEC, 0666);
    if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

OutputFile::OutputFile(fs::path path, IfExists if_exists)
    : path_(std::move(path)),
      folder_(AT_FDCWD),
      destination_(if_exists == IfExists::replace ? replaceable_target(path_) : path_),
      temporary_(destination_.parent_path() / temporary_name()),
      if_exists_(if_exists) {
    begin();
}

OutputFile::OutputFile(int folder, fs::path name, fs::path path)
    : path_(std::move(path)),
      folder_(folder),
      destination_(std::move(name)),
      temporary_(temporary_name()),
      if_exists_(IfExists::replace) {
    begin();
}

void OutputFile::begin() {
    const std::scoped_lock lock(pending().mutex);
    descriptor_ = create(folder_, temporary_);
    if (descriptor_ < 0) {
        const int cause = errno;
        if (cause == ENOSPC || cause == EDQUOT || folder_ != AT_FDCWD) fail();
        const std::string folder =
            in_quotes(destination_.has_parent_path() ? destination_.parent_path().string() : ".");
        refuse(path_, cause == ENOENT ? fmt::format("the folder {} does not exist", folder)
                                      : fmt::format("the folder {} is not writable ({})", folder,
                                                    std::generic_category().message(cause)));
    }
    pending().paths.emplace(folder_, temporary_);
    if (struct stat old{}; if_exists_ == IfExists::replace && fstatat(folder_, destination_.c_str(), &old, 0) == 0) {
        fchmod(descriptor_, old.st_mode & 0777);
    }
}

OutputFile::~OutputFile() {
    const std::scoped_lock lock(pending().mutex);
    close(descriptor_);
    if (pending().paths.erase({folder_, temporary_}) > 0) unlinkat(folder_, temporary_.c_str(), 0);
}

void OutputFile::append(std::string_view bytes) {
    write_at(appended_, bytes);
    appended_ += bytes.size();
}

void OutputFile::write_at(std::uint64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (written < 0) fail();
#ifdef __linux__
        // The disk works meanwhile, and `flush` finds little left.
        if (written >= 1 << 16)
            sync_file_range(descriptor_, static_cast<off_t>(offset), written, SYNC_FILE_RANGE_WRITE);
#endif
        bytes.remove_prefix(written);
        offset += written;
    }
}

void OutputFile::commit(std::list<OutputFile>& files) {
    for (const OutputFile& file : files) file.flush();
    const std::scoped_lock lock(pending().mutex);
    for (OutputFile& file : files) file.publish();
}

void OutputFile::commit() {
    flush();
    const std::scoped_lock lock(pending().mutex);
    publish();
}

void OutputFile::flush() const {
    if (fsync(descriptor_) != 0) fail();
}

void OutputFile::publish() {
    if (if_exists_ == IfExists::pick_new_name) claim_new_name();
    if (renameat(folder_, temporary_.c_str(), folder_, destination_.c_str()) != 0) fail();
    pending().paths.erase({folder_, temporary_});
}

void OutputFile::abandon_all() {
    pending().mutex.lock();
    for (const auto& [folder, path] : pending().paths) unlinkat(folder, path.c_str(), 0);
}

// Creating the name exclusively keeps two processes from choosing the same one.
void OutputFile::claim_new_name() {
    int placeholder = create(folder_, destination_);
    for (int number = 2; placeholder < 0; ++number) {
        if (errno != EEXIST) fail();
        destination_.replace_filename(
            fmt::format("{}-{}{}", path_.stem().string(), number, path_.extension().string()));
        placeholder = create(folder_, destination_);
    }
    close(placeholder);
    path_ = destination_;
}

double seconds_to_write(double bytes, const fs::path& beside) {
    constexpr int pieces = 64;
    const std::string piece(1 << 19, '?');
    const auto trial_bytes = static_cast<double>(pieces * piece.size());
    if (bytes < trial_bytes) return 0;
    OutputFile file(beside, OutputFile::IfExists::pick_new_name);
    const Stopwatch stopwatch;
    for (int i = 0; i < pieces; ++i) file.append(piece);
    file.flush();
    return stopwatch.seconds() * bytes / trial_bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.append(bytes);
    file.commit();
}

void check_is_no_input(const fs::path& path, const std::vector<fs::path>& inputs) {
    std::error_code missing;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(path, input, missing))
            refuse(path, "this command reads it, and it would be lost; choose another name");
    }
}

std::string checked_extension(const fs::path& path, const std::vector<std::string>& allowed) {
    std::string extension = lowercase(path.extension().string());
    if (std::ranges::contains(allowed, extension)) return extension;
    throw InputError("@output needs the extension {}, got {}", alternatives(allowed), in_quotes(path.string()));
}

}  // namespace pendula
