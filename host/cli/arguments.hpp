// How a command describes its options, and what it gets back. The viewer reads its options with this too.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "host/recipe/recipe.hpp"
#include "host/render/engines/choice.hpp"

namespace pendula::cli {

// An option that is no part of a recipe; or a command's own help for one that is.
struct Option {
    std::string_view name;        // with its dashes; without any for a positional argument, and then "..." for several
    std::string_view value_name;  // empty for a flag
    std::string_view help;
    bool is_stored = false;  // in a figure, whose --from then gives it again
};

struct Usage {
    std::string_view synopsis;
    std::string_view description;
    std::vector<Option> options;
    bool (*takes)(const Parameter&) = nullptr;  // which of the recipe's parameters are options
    std::string epilogue;                       // examples, and the like
};

class Arguments {
  public:
    // Throws `InputError` for an unknown option, a bad value, or an output that would replace an input.
    Arguments(const Usage& usage, std::vector<std::string> words, std::string_view command = "");

    // Typed, or stored in a figure that this same command made.
    bool has(std::string_view option) const { return values_.contains(option); }
    bool is_typed(std::string_view option) const { return typed_.contains(option); }
    void forget(std::string_view option) { values_.erase(option); }

    // An option takes effect or is refused: throws `InputError` if any of these is typed. `why` follows "since".
    void refuse(std::initializer_list<std::string_view> options, std::string_view why) const;

    std::vector<std::string> all(std::string_view option) const;
    std::optional<std::string> last(std::string_view option) const;

    // The value of an option that is checked like a parameter.
    std::optional<std::string> checked(const Parameter& rule) const;

    double number(const Parameter& rule) const;  // or its default

    // These check that the value lies between `least` and `most`.
    double number(std::string_view option, double fallback, double least, double most) const;
    int whole_number(std::string_view option, int fallback, double least, double most) const;

    // Of an option that is given, whose value name lists them with commas.
    std::vector<int> whole_numbers(const Option& option, double least) const;

    // The one -o that a command needs.
    std::string only_output(std::string_view example) const;

    // The recipe of --from or --preset, with the options on top.
    Recipe recipe() const { return base_recipe().overridden_by(changes); }

    const Recipe& base_recipe() const { return base_; }

    // With any MEASURE among the changes, and with the map of its pendulum in place of a figure.
    Arguments with_measure() const;

    // What a figure records, so that --from makes it again.
    Invocation invocation() const;
    bool reopens_figure() const { return !command_.empty() && base_.made_by.command == command_; }

    // The files that it reads.
    std::vector<std::filesystem::path> inputs() const;

    EngineChoice engine_choice() const;

    Recipe changes;  // the parameters given as options

  private:
    // Names and values, as typed: of the common options, and of a typed system's own.
    struct Settings {
        std::vector<std::pair<std::string, std::string>> named, own;
    };

    Settings parse(const Usage& usage, std::vector<std::string> words);
    void take_settings(const Usage& usage, const Settings& settings);
    void take_stored_options();
    void check_inputs_survive() const;

    std::string_view command_;
    std::map<std::string_view, std::vector<std::string>> values_;
    std::set<std::string, std::less<>> typed_;
    std::vector<std::string_view> storable_;
    std::vector<std::filesystem::path> system_files_;
    Recipe base_;
};

inline constexpr Option from_option{"--from", "FILE",
                                    "start from a PNG, an .npz or a .zarr store that Pendula wrote, or a TOML recipe"};
inline constexpr Option preset_option{"--preset", "NAME", "start from a named recipe; see `pendula presets`"};
inline constexpr Option set_option{"--set", "NAME=VALUE",
                                   "any start value or parameter, by the name that its model gives it; repeatable"};
inline constexpr Option json_option{"--json", "", "print the summary to stdout as JSON"};
inline constexpr Option backend_option{"--backend", "auto|cuda|cpu", "auto takes whichever is faster for the job"};
inline constexpr Option devices_option{"--devices", "N,N...",
                                       "the GPUs to use, as `pendula devices` numbers them [all]"};
inline constexpr Option threads_option{"--threads", "N", "CPU threads; the default is one a processor"};
inline constexpr Option simd_option{"--simd", "NAME", "CPU instruction set; see `pendula devices`"};

// A command's options, followed by those that `engine_choice` reads.
inline std::vector<Option> with_engine_options(std::vector<Option> options) {
    options.insert(options.end(), {backend_option, devices_option, threads_option, simd_option});
    return options;
}

inline bool takes_quantities(const Usage& usage) {
    return usage.takes != nullptr && usage.takes(parameter("model"));
}

std::string help_text(const Usage& usage);

// A help entry: a term, and its explanation wrapped in a column beside it.
std::string help_row(std::string_view term, std::string_view explanation);

}  // namespace pendula::cli
