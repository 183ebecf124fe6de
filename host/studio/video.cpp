#include "host/studio/video.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <system_error>

#include "host/base/error.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/files/png.hpp"
#include "host/recipe/toml.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace pendula {
namespace {

constexpr int longest_video_side = 8192;

// Starts ffmpeg, with no shell. Any `input` becomes its stdin, and `output` its stdout.
pid_t start_ffmpeg(std::vector<std::string> words, int input = -1, int output = -1) {
    words.insert(words.begin(), {"ffmpeg", "-loglevel", "error", "-nostdin", "-xerror", "-y"});
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (input >= 0) posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (output >= 0) posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawnattr_t attributes;  // it must not inherit our blocked signals
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t process = -1;
    const int error = posix_spawnp(&process, "ffmpeg", &actions, &attributes, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error == 0) return process;
    throw Error(
        "videos need ffmpeg, which did not start ({}). Install it (Debian: apt-get install ffmpeg), or "
        "write numbered pictures with @output frame.png",
        std::generic_category().message(error));
}

bool has_succeeded(pid_t process) {
    int status = 0;
    return waitpid(process, &status, 0) == process && status == 0;
}

// Up to the output's name.
std::string encoding_options(bool is_gif, const Footage& footage) {
    if (!is_gif) {
        // The colour tags go on the frames: ffmpeg 9 takes them from there, and ignores its options for them.
        return "-vf scale=out_color_matrix=bt709,format=yuv420p,"
               "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
               "-c:v libx264 -preset fast -crf 17 -movflags +faststart -f mp4";
    }
    // One palette for all frames makes a smaller file, but ffmpeg must hold them all to find it.
    const bool fits_memory = footage.size.pixels() * footage.frames < 2.5e8;
    return fmt::format("-vf split[a][b];[a]palettegen=stats_mode={}[p];[b][p]paletteuse=dither=none:new={:d} -f gif",
                       fits_memory ? "full" : "single", !fits_memory);
}

}  // namespace

int frame_count(double seconds, double fps) {
    const double count = std::max(1.0, std::round(seconds * fps));
    if (count > 1e6)
        throw InputError("{:g} s at @fps {:g} is {:.3g} frames; the limit is a million", seconds, fps, count);
    return static_cast<int>(count);
}

VideoWriter::VideoWriter(const std::filesystem::path& path, Footage footage,
                         const std::vector<std::filesystem::path>& inputs)
    : path_(path) {
    const std::string extension = checked_extension(path, {".mp4", ".gif", ".png"});
    const auto [width, height] = footage.size;
    if (std::max(width, height) > longest_video_side)
        throw InputError("@size must be at most {} a side for a video, got {}x{}", longest_video_side, width, height);
    if (extension == ".png") {
        const OutputFile refuses_a_bad_folder(frame_path(1));
        for (int number = 1; number <= footage.frames && !inputs.empty(); ++number)
            check_is_no_input(frame_path(number), inputs);
        return;
    }
    const bool is_gif = extension == ".gif";
    if (!is_gif && (width % 2 != 0 || height % 2 != 0))
        throw InputError("@size must be even for an .mp4, got {}x{}", width, height);
    if (is_gif && footage.fps > 50) throw InputError("@fps must be at most 50 for a .gif, got {:g}", footage.fps);
    file_.emplace(path);
    if (!has_succeeded(start_ffmpeg(
            split(fmt::format("-f lavfi -i color=s=16x16 -frames:v 1 -c:v {} -f null -", is_gif ? "gif" : "libx264"),
                  ' ')))) {
        throw Error("this ffmpeg cannot encode {}; write numbered pictures with @output frame.png",
                    is_gif ? "GIF" : "H.264 (libx264)");
    }

    std::vector<std::string> words = split(fmt::format("-f rawvideo -pix_fmt rgb24 -s {}x{} -framerate {} -i pipe:0 {}",
                                                       width, height, footage.fps, encoding_options(is_gif, footage)),
                                           ' ');
    if (worker_threads() < available_threads()) {
        const std::string threads = std::to_string(worker_threads());
        words.insert(words.end(), {"-threads", threads, "-filter_threads", threads});
    }
    words.emplace_back("file:/dev/fd/1");  // seekable, unlike "-"; and no name to recreate after an interrupt
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) throw std::system_error(errno, std::generic_category(), "cannot start ffmpeg");
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    std::signal(SIGPIPE, SIG_IGN);  // if ffmpeg ends early, a write fails instead
    encoder_ = start_ffmpeg(words, ends[0], file_->descriptor());
    close(ends[0]);
    pipe_ = ends[1];
}

VideoWriter::~VideoWriter() {
    if (encoder_ < 0) return;
    kill(encoder_, SIGKILL);
    end_encoder();
}

bool VideoWriter::end_encoder() {
    close(pipe_);
    return has_succeeded(std::exchange(encoder_, -1));
}

std::filesystem::path VideoWriter::frame_path(int number) const {
    std::string stem = path_.stem().string();
    for (std::size_t at = stem.size(); at-- > 0;) {
        const std::size_t end = stem[at] == '%' ? stem.find_first_not_of("0123456789", at + 1) : std::string::npos;
        if (end == std::string::npos || stem[end] != 'd' || end - at > 3) continue;
        // "50%done" holds no pattern: before a letter, only the likes of %04d are one.
        if (stem[at + 1] != '0' && std::isalpha(static_cast<unsigned char>(stem[end + 1])) != 0) continue;
        stem.replace(at, end + 1 - at,
                     fmt::format("{:0{}}", number, std::stoi("0" + stem.substr(at + 1, end - at - 1))));
        return path_.parent_path() / (stem + path_.extension().string());
    }
    stem += fmt::format("-{:05}", number);
    return path_.parent_path() / (stem + path_.extension().string());
}

void VideoWriter::add(const Image& frame, const Recipe& recipe) {
    ++added_;
    if (!file_) return write_file(frame_path(added_), encode_png(frame, to_toml(recipe)));
    for (std::span bytes = std::as_bytes(std::span(frame.cells)); !bytes.empty();) {
        const ssize_t written = write(pipe_, bytes.data(), bytes.size());
        if (written < 0) throw std::runtime_error("ffmpeg stopped before it had written " + in_quotes(path_.string()));
        bytes = bytes.subspan(written);
    }
}

std::string VideoWriter::finish() {
    if (!file_) {
        const std::filesystem::path next = frame_path(added_ + 1);
        return frame_path(1).string() + " to " + frame_path(added_).string() +
               (exists(next) ? "\nwarning: the frames from " + next.string() + " on are left from an earlier run" : "");
    }
    if (!end_encoder()) throw std::runtime_error("ffmpeg could not write " + in_quotes(path_.string()));
    file_->commit();
    return path_.string();
}

}  // namespace pendula
