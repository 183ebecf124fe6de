// Pendula as a library. This is its only header, and C++20 is enough for it. docs/library.md is its manual.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#pragma GCC visibility push(default)
namespace pendula::api {

// Something was asked for that cannot be done. Other failures, such as a full disk, are other `std::exception`s.
class InputError : public std::runtime_error {
  public:
    InputError(const std::string& message, const std::string& setting)
        : std::runtime_error(message), setting_(std::make_shared<const std::string>(setting)) {}

    // The first that the message names, such as "t-max"; empty when it names none.
    const std::string& setting() const { return *setting_; }

  private:
    std::shared_ptr<const std::string> setting_;  // copying an exception must not throw
};

struct Cancelled : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// How a caller follows a long call, and stops it with `Cancelled`.
struct Control {
    std::stop_token stop;
    std::function<void(double)> on_progress;  // the share done; called on the caller's thread
};

// An option of the command line, without its dashes. Text keeps any number of digits, and may have a unit: "pi/2".
struct Setting {
    Setting(std::string name, std::string text) : name(std::move(name)), text(std::move(text)) {}
    Setting(std::string name, std::initializer_list<double> numbers);

    template <class Number>
        requires std::is_arithmetic_v<Number>
    Setting(std::string name, Number number) : Setting(std::move(name), fmt::format("{}", number)) {}

    std::string name, text;
};
using Recipe = std::vector<Setting>;

// Engines. The choice changes the speed, never the values.

class Engine;

struct EngineChoice {
    std::string backend = "auto";  // auto, cuda or cpu
    std::string simd = "auto";
    int threads = 0;              // 0 for one a processor
    std::string devices = "all";  // or the GPUs' numbers, such as "0,2"
};

struct OpenEngine {
    std::shared_ptr<Engine> engine;  // for one thread at a time

    // Of the latest run, such as "cpu (avx2, 8 threads)".
    std::string description() const;
};

OpenEngine open_engine(const EngineChoice& choice = {});

// Results.

enum class Status : std::uint8_t { ok, not_by_t_max, cannot_flip, failed, escapes, cannot_exist };

// What the trials that chose the step saw, on a sample of the starts.
struct Pilot {
    int starts;
    double steady;   // their share whose value hardly moves under a tiny shift of the start
    double right;    // the share of those that agree with a far more precise run
    double horizon;  // s, up to which values can be taken one by one
};

struct Results {
    std::vector<std::string> channels;  // such as "flip_s", or "theta1_rad" and the rest of a state
    std::vector<double> values;         // each sample's channels in turn; +inf or NaN unless its status is ok
    std::vector<Status> status;
    std::vector<std::string> warnings;
    std::optional<Pilot> pilot;  // if one has run

    double value(std::size_t sample, std::size_t channel = 0) const {
        return values[sample * channels.size() + channel];
    }
};

// Columns of numbers, named with their units, as in the command line's .csv files.
struct Table {
    std::vector<std::string> names;
    std::vector<std::vector<double>> columns;
    std::vector<std::string> warnings;

    // Throws `InputError` for a name that it lacks.
    const std::vector<double>& operator[](std::string_view name) const;
};

// Maps.

class Plan {
  public:
    struct Inner;
    explicit Plan(std::shared_ptr<const Inner> inner) : inner_(std::move(inner)) {}
    const Inner& inner() const { return *inner_; }

    std::vector<double> x() const;  // of the pixels' centres, from the left, in the axis's typed unit
    std::vector<double> y() const;  // from the top
    std::string recipe() const;     // as TOML, with what "auto" came to

  private:
    std::shared_ptr<const Inner> inner_;
};

Plan make_plan(const Recipe& recipe, const Control& control = {});

// From a PNG, an .npz, a .zarr store or a TOML recipe, with any changes on top.
Plan load_plan(const std::filesystem::path& file, const Recipe& changes = {}, const Control& control = {});

// Row 0 is on top.
struct Field : Results {
    int width = 0, height = 0;

    // As `value`, but −inf for a start that cannot flip.
    double at(int col, int row, int channel = 0) const;
};

Field render_field(const Plan& plan, Engine& engine, const Control& control = {});

class MapFiles {
  public:
    // Takes .png, .npy, .npz, .toml and .zarr paths, and refuses at once any that cannot be written.
    MapFiles(const Plan& plan, const std::vector<std::filesystem::path>& paths);

    // Computes the map and commits all files, or none; a store keeps what is done. It can be called once.
    void write(Engine& engine, const Control& control = {});

  private:
    struct Inner;
    std::shared_ptr<Inner> inner_;
};

struct Check {
    double agreeing;  // the share of a sample of pixels that agree with a precise run
    double horizon;   // s, up to which values can be taken one by one
};

Check check(const Plan& plan, Engine& engine, const Control& control = {});

// Your own starts.

struct Column {
    std::string name;  // as in a table of starts: "theta1" in degrees, "theta1_rad", "m2"
    std::span<const double> values;
};

// One pendulum for each row of the columns. The recipe gives all else.
Results run(const Recipe& recipe, const std::vector<Column>& starts, Engine& engine, const Control& control = {});

// Analyses. Each does what its command does, and runs for as long unless the recipe has a t-max.

Table trace(const Recipe& recipe, double every = 0.01, const Control& control = {});

// In 1/s, largest first.
std::vector<double> spectrum(const Recipe& recipe, const Control& control = {});

// Energies are in joules above hanging rest.
Table section(const Recipe& recipe, double energy, int orbits = 128, const Control& control = {});

struct FractionOptions {
    int starts = 1000;  // on each surface
    std::uint64_t seed = 1;
    Column sweep{};  // a parameter and its values, for each of which all energies are measured
};

Table fraction(const Recipe& recipe, const std::vector<double>& energies, Engine& engine,
               const FractionOptions& options = {}, const Control& control = {});

// One run of one integrator. What does not apply is NaN, as are the errors of a run that blew up.
struct Trial {
    std::string method;
    double dt, tolerance;
    double final_error, largest_error, rms_error;  // rad or rad/s
    double energy_drift;                           // J
    std::uint64_t evaluations;
    double seconds;
};

std::vector<Trial> compare(const Recipe& recipe, const Control& control = {});

}  // namespace pendula::api
#pragma GCC visibility pop

#ifndef PENDULA_INSIDE  // there, the rooms have types of the same names
namespace pendula {
using namespace api;
}
#endif
