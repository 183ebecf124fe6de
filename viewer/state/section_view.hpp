// The Poincaré section that the section pane shows.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "host/motion/section.hpp"
#include "viewer/state/background.hpp"

namespace pendula::viewer {

class SectionView {
  public:
    struct Drawing {
        std::shared_ptr<const Section> section;
        std::shared_ptr<const Image> image;
        Recipe recipe;
    };

    explicit SectionView(const Wake& wake) : computer_(wake) {}

    // Computes afresh when the pendulum, the energy or the size has changed.
    void show(const Recipe& recipe, Size size);

    // Of the potential's range.
    double energy_share() const { return energy_share_; }
    void set_energy_share(double share);

    // The very section of a figure, until the pendulum or the energy changes. Throws `InputError` for a bad option.
    void open(const Recipe& figure);

    // Takes in what the thread has finished.
    void update();

    const std::optional<Drawing>& drawing() const { return drawing_; }
    bool has_drawn(const Recipe& recipe) const;  // that pendulum, and not an earlier one
    const std::string& problem() const { return problem_; }
    bool is_busy() const { return computer_.is_busy(); }

  private:
    struct Opened {
        std::string pendulum;
        double energy;  // J
        int orbits;
        std::string t_max;
    };

    double energy_share_ = 0.19;
    std::optional<Opened> opened_;
    std::string shown_;
    std::optional<Drawing> drawing_;
    std::string problem_;
    Background<Drawing> computer_;
};

}  // namespace pendula::viewer
