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
#include "host/system/typed_models.hpp"

namespace pendula::cli {
namespace {

using Assignments = std::vector<std::pair<std::string, std::string>>;

// The value of the last of an option among the words, before they are parsed.
std::optional<std::string> value_among(const std::vector<std::string>& words, const std::string& option) {
    std::optional<std::string> value;
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (words[i] == option && i + 1 < words.size()) value = words[i + 1];
        if (words[i].starts_with(option + "=")) value = words[i].substr(option.size() + 1);
    }
    return value;
}

// Takes each --NAME VALUE out of the words where NAME is a quantity of their typed system, and no other option.
Assignments take_own_options(std::vector<std::string>& words, std::vector<std::string>& option_names) {
    const auto is_unknown = [&](const std::string& word) {
        return word.starts_with("--") && word != "--output" &&
               !std::ranges::contains(option_names, word.substr(0, word.find('=')));
    };
    const std::optional<std::string> model = value_among(words, "--model"), file = value_among(words, "--from");
    if (std::ranges::none_of(words, is_unknown) || !(model || file)) return {};
    Recipe recipe = model ? Recipe() : load_recipe(*file);
    if (model) recipe.set_model(load_model(*model));
    const ModelEntry& entry = recipe.model();

    Assignments own;
    std::vector<std::string> others;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::size_t equals = words[i].find('=');
        const std::string name = is_unknown(words[i]) ? words[i].substr(0, equals).substr(2) : "";
        if (!entry.is_typed() || find_quantity(entry, name) == nullptr) {
            others.push_back(words[i]);
            continue;
        }
        if (equals == std::string::npos && ++i == words.size())
            throw InputError("--{} needs one value; see --help", name);
        own.emplace_back(name, words[i].substr(equals + 1));
    }
    words = others;
    for (const Parameter& each : quantities_of(entry)) option_names.push_back(option_name(each.name));
    return own;
}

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
    const Settings settings = parse(usage, std::move(words));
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
    take_settings(usage, settings);
    if (reopens_figure()) take_stored_options();
    check_inputs_survive();
}

// The model decides which names there are, so it comes first.
void Arguments::take_settings(const Usage& usage, const Settings& settings) {
    changes = base_.blank();
    for (const auto& [name, value] : settings.named) {
        if (name != "model") continue;
        changes.set_model(load_model(value));
        if (find_model(lowercase(trimmed(value))) == nullptr) system_files_.emplace_back(value);
    }
    for (const auto& [name, value] : settings.named) {
        if (name != "model") changes.set(name, value);
    }

    const auto set_quantity = [&](const std::string& name, const std::string& value) {
        changes.set_quantity(name, value);
        const Parameter* own = find_quantity(changes.model(), name);
        if (!usage.takes(own != nullptr ? *own : changes.parameter(name)))
            throw InputError("{} is not an option of this command; see --help", name);
    };
    for (const std::string& assignment : all(set_option.name)) {
        const std::size_t equals = assignment.find('=');
        if (equals == std::string::npos)
            throw InputError("--set must be NAME=VALUE, as in --set drive=1.2, got {}", in_quotes(assignment));
        set_quantity(std::string(trimmed(assignment.substr(0, equals))), assignment.substr(equals + 1));
    }
    for (const auto& [name, value] : settings.own) set_quantity(name, value);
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
        if (lowercase(*measure).ends_with(".toml"))
            throw InputError("a system's file goes after --model, and a recipe after --from; got {}",
                             in_quotes(*measure));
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
    std::vector<std::filesystem::path> files = system_files_;
    for (const std::string_view option : {"--from", "--to", "--starts", "FILE..."}) files.append_range(all(option));
    return files;
}

// A command may make its own file again, as with another size.
void Arguments::check_inputs_survive() const {
    const bool is_picture = lowercase(last(from_option.name).value_or("")).ends_with(".png");
    const bool is_map = base_.made_by.command.empty() && (base_.resolved || !is_picture);  // a frame has no plan
    const bool may_replace_it = reopens_figure() || (command_ == "map" && is_map);
    for (const std::string_view option : {"-o", "--log"}) {
        for (const std::string& output : all(option))
            check_is_no_input(output, may_replace_it ? system_files_ : inputs());
    }
}

void Arguments::refuse(std::initializer_list<std::string_view> options, std::string_view why) const {
    for (const std::string_view option : options) {
        if (is_typed(option)) throw InputError("{} has no effect, since {}", option, why);
    }
}

Arguments::Settings Arguments::parse(const Usage& usage, std::vector<std::string> words) {
    Settings given;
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
    if (takes_quantities(usage)) options[set_option.name] = add(std::string(set_option.name), true);
    std::vector<std::pair<std::string_view, CLI::Option*>> settings;
    for (const Parameter& each : parameters()) {
        if (usage.takes != nullptr && usage.takes(each))
            settings.emplace_back(each.name, add(option_name(each.name), !each.is_switch()));
    }

    if (takes_quantities(usage)) given.own = take_own_options(words, option_names);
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
        for (const std::string& value : option->results()) given.named.emplace_back(name, value);
        if (option->count() > 0) typed_.insert(option_name(name));
    }
    return given;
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
