// Frames into a video or into numbered pictures.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <vector>

#include "host/base/image.hpp"
#include "host/base/output_file.hpp"
#include "host/recipe/recipe.hpp"

namespace pendula {

struct Footage {
    Size size;
    double fps;
    int frames;
};

// Throws `InputError` past a million frames.
int frame_count(double seconds, double fps);

// .mp4 (H.264) and .gif go through ffmpeg. For name.png, frames become name-00001.png and so on, unless the name
// holds a pattern such as %04d.
class VideoWriter {
  public:
    // Checks the path, the size and ffmpeg, so make it before computing. No frame may replace one of `inputs`.
    VideoWriter(const std::filesystem::path& path, Footage footage,
                const std::vector<std::filesystem::path>& inputs = {});
    VideoWriter(const VideoWriter&) = delete;
    VideoWriter& operator=(const VideoWriter&) = delete;
    ~VideoWriter();

    // A numbered picture carries the recipe.
    void add(const Image& frame, const Recipe& recipe);

    // A video takes its name only now. Returns what was written, for a summary, and names any frames that a longer,
    // earlier run has left.
    std::string finish();

  private:
    std::filesystem::path frame_path(int number) const;
    bool end_encoder();

    std::filesystem::path path_;
    int added_ = 0;
    std::optional<OutputFile> file_;  // of a video
    pid_t encoder_ = -1;
    int pipe_ = -1;
};

}  // namespace pendula
