#include "host/cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <ranges>

#include "host/base/error.hpp"
#include "host/base/output_file.hpp"
#include "host/base/text.hpp"
#include "host/base/threads.hpp"
#include "host/cli/report.hpp"
#include "host/cli/spelling.hpp"
#include "host/files/load_recipe.hpp"
#include "host/recipe/presets.hpp"

namespace pendula::cli {
namespace {

[[noreturn]] void refuse_extra(const std::string& word, const std::vector<std::string>& option_names) {
    if (!word.starts_with("-") || TypedNumber::parse(word))
        throw InputError("unexpected argument {}; see --help", in_quotes(word));
    const std::string name = word.substr(0, word.find('='));
    if (find_parameter(name.substr(std::min<std::size_t>(2, name.size()))) != nullptr &&
        !std::ranges::contains(option_names, name) && name == lowercase(name) && !name.contains('_')) {
        throw InputError("{} is not an option of this command; see --help", name);
    }
    const std::string hint = suggestion(name, option_names);
    throw InputError("unknown option {}{}", in_quotes(name), hint.empty() ? "; see --help" : hint);
}

}  // namespace

Arguments::Arguments(const Usage& usage, std::vector<std::string> words, std::string_view command) : command_(command) {
    parse(usage, std::move(words));
    if (has(threads_option.name)) thread_limit = engine_choice().threads;
    for (const Option& option : usage.options) {
        if (option.is_stored) storable_.push_back(option.name);
        if (option.is_stored && all(option.name).size() > 1) throw InputError("{} can be given only once", option.name);
    }

    const std::optional<std::string> file = last(from_option.name);
    const std::optional<std::string> name = last(preset_option.name);
    if (all(from_option.name).size() + all(preset_option.name).size() > 1)
        throw InputError("--from and --preset are both starting points; give only one");
    base_ = file ? load_recipe(*file) : name ? preset(*name).recipe : Recipe{};
    if (reopens_figure()) take_stored_options();
    check_inputs_survive();
}

void Arguments::take_stored_options() {
    for (const auto& [name, value] : base_.made_by.options) {
        const auto option = std::ranges::find(storable_, "--" + name);
        if (option != storable_.end()) {
            values_.try_emplace(*option, std::vector{value});
        } else if (name != "t-max" && name != "dt") {
            throw InputError("the recipe gives {} the option {}, which it does not store", command_, name);
        } else if (!changes.is_set(name)) {
            changes.set(name, value);
        }
    }
}

Arguments Arguments::with_measure() const {
    Arguments result = *this;
    result.base_ = base_.as_map();
    if (const std::optional<std::string> measure = last("MEASURE")) {
        const std::vector<std::string>& names = parameter("measure").choices;
        if (!std::ranges::contains(names, lowercase(*measure))) {
            throw InputError("the measure must be {}, got {}{}", alternatives(names), in_quotes(*measure),
                             suggestion(*measure, names));
        }
        result.changes.set("measure", *measure);
    }
    return result;
}

Invocation Arguments::invocation() const {
    Invocation made_by{std::string(command_)};
    for (const std::string_view option : storable_) {
        if (const std::optional<std::string> value = last(option))
            made_by.options[std::string(option.substr(2))] = *value;
    }
    if (changes.is_set("t-max")) made_by.options["t-max"] = changes.text("t-max");
    return made_by;
}

std::vector<std::filesystem::path> Arguments::inputs() const {
    std::vector<std::filesystem::path> files;
    for (const std::string_view option : {"--from", "--to", "--starts", "FILE..."}) files.append_range(all(option));
    return files;
}

// A command may make its own file again, as with another size.
void Arguments::check_inputs_survive() const {
    const bool is_picture = lowercase(last(from_option.name).value_or("")).ends_with(".png");
    const bool is_map = base_.made_by.command.empty() && (base_.resolved || !is_picture);  // a frame has no plan
    if (reopens_figure() || (command_ == "map" && is_map)) return;
    for (const std::string_view option : {"-o", "--log"}) {
        for (const std::string& output : all(option)) check_is_no_input(output, inputs());
    }
}

void Arguments::refuse(std::initializer_list<std::string_view> options, std::string_view why) const {
    for (const std::string_view option : options) {
        if (is_typed(option)) throw InputError("{} has no effect, since {}", option, why);
    }
}

void Arguments::parse(const Usage& usage, std::vector<std::string> words) {
    CLI::App app;
    app.set_help_flag();
    app.allow_extras();
    std::vector<std::string> option_names;
    const auto add = [&](const std::string& name, bool takes_value) {
        option_names.push_back(name);
        if (!takes_value) return app.add_flag(name);
        CLI::Option* option = app.add_option(name == "-o" ? "-o,--output" : name)->expected(1);
        if (name.ends_with("...")) return option->expected(0, 10000)->allow_extra_args();
        return name.starts_with("-") ? option->take_all() : option;
    };

    std::map<std::string_view, CLI::Option*> options;
    for (const Option& option : usage.options) {
        const bool is_setting = option.name.starts_with("--") && find_parameter(option.name.substr(2)) != nullptr;
        if (!is_setting) options[option.name] = add(std::string(option.name), !option.value_name.empty());
    }
    std::vector<std::pair<std::string_view, CLI::Option*>> settings;
    for (const Parameter& each : parameters()) {
        if (usage.takes != nullptr && usage.takes(each))
            settings.emplace_back(each.name, add(option_name(each.name), !each.is_switch()));
    }

    try {
        std::ranges::reverse(words);  // CLI11 takes them from the back
        app.parse(words);
    } catch (const CLI::ArgumentMismatch& error) {
        const std::string message = error.what();
        throw InputError("{} needs one value; see --help", message.substr(0, message.find(':')));
    } catch (const CLI::ParseError& error) {
        throw InputError("{}", error.what());
    }
    for (const std::string& extra : app.remaining()) {
        if (extra != "--") refuse_extra(extra, option_names);
    }

    for (const auto& [name, option] : options) {
        if (option->count() == 0) continue;
        values_[name] = option->results();
        typed_.emplace(name);
    }
    for (const auto& [name, option] : settings) {
        for (const std::string& value : option->results()) changes.set(name, value);
        if (option->count() > 0) typed_.insert(option_name(name));
    }
}

std::vector<std::string> Arguments::all(std::string_view option) const {
    return has(option) ? values_.at(option) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::last(std::string_view option) const {
    return has(option) ? std::optional(values_.at(option).back()) : std::nullopt;
}

std::optional<std::string> Arguments::checked(const Parameter& rule) const {
    const std::optional<std::string> text = last(option_name(rule.name));
    return text ? std::optional(rule.checked(*text)) : std::nullopt;
}

double Arguments::number(const Parameter& rule) const {
    return value_of_checked(checked(rule).value_or(std::string(rule.default_text)));
}

double Arguments::number(std::string_view option, double fallback, double least, double most) const {
    const auto text = checked({option.substr(2), "", "", Group::numerics, Kind::number, "", least, most, ""});
    return text ? value_of_checked(*text) : fallback;
}

int Arguments::whole_number(std::string_view option, int fallback, double least, double most) const {
    const auto text = checked({option.substr(2), "", "", Group::numerics, Kind::whole, "", least, most, ""});
    return text ? std::stoi(*text) : fallback;
}

std::vector<int> Arguments::whole_numbers(const Option& option, double least) const {
    const std::vector<std::string> pieces = split(*last(option.name), ',');
    if (pieces.size() != split(option.value_name, ',').size()) {
        throw InputError("{} must be {}, counted from 0,0 at the top left, got {}", option.name, option.value_name,
                         in_quotes(*last(option.name)));
    }
    const Parameter rule{option.name.substr(2), "", "", Group::window, Kind::whole, "", least, 1e9, ""};
    const auto number_of = [&](const std::string& piece) { return std::stoi(rule.checked(piece)); };
    return {std::from_range, pieces | std::views::transform(number_of)};
}

std::string Arguments::only_output(std::string_view example) const {
    if (all("-o").size() != 1) throw InputError("this command writes one file; name it as in -o {}", example);
    return *last("-o");
}

EngineChoice Arguments::engine_choice() const {
    return {.backend = last(backend_option.name).value_or("auto"),
            .simd = last(simd_option.name).value_or("auto"),
            .threads = whole_number(threads_option.name, 0, 1, 4096),
            .devices = last(devices_option.name).value_or("all"),
            .warn = [](const std::string& warning) { warn({warning}); }};
}

}  // namespace pendula::cli
