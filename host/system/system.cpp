// Reads a system's names and formulas.
#include "host/system/system.hpp"

#include <algorithm>
#include <cmath>

#include "host/base/number.hpp"
#include "host/base/toml_text.hpp"
#include "host/system/catalog.hpp"
#include "host/system/expansion.hpp"
#include "host/system/lagrangian.hpp"
#include "host/system/presentation.hpp"
#include "kernels/graph/derivative.hpp"

namespace pendula {
namespace {

// Of the formulas that one step evaluates.
constexpr int most_operations = 20'000;
constexpr std::size_t most_watched = 32;  // events, and invariants

// NOLINTBEGIN(misc-no-recursion): bounded by `deepest_nesting`
class SystemReader final : public Scope {
  public:
    explicit SystemReader(System& system)
        : system_(system), file_(system.source), lagrangian_(file_.top("lagrangian")) {}

    void read() {
        if (const Entry* description = file_.top("description")) {
            system_.description = file_.text_of(*description->value);
            std::ranges::replace_if(system_.description, [](unsigned char letter) { return letter < ' '; }, ' ');
        }
        read_names();
        read_defaults();
        try {
            lagrangian_ != nullptr ? derive_equations() : read_equations();
            read_watched();
            for (const Entry& each : file_.entries_of(file_.top("let")))
                value_of(each.name);  // an unused one may be wrong too
            read_period();
            system_.drawing = read_drawing(file_, *this);
        } catch (const GraphTooLarge& error) {
            file_.refuse(main_place(), "{}", error.what());
        }
        const Formulas& all = system_.formulas;
        int cost = 0;
        for (const Tape* tape : {&all.slopes, &all.events, &all.invariants, &std::as_const(system_).drawing.places})
            cost += std::max<int>(tape->cost(), tape->nodes.size());
        if (cost > most_operations)
            file_.refuse(main_place(), "the formulas take {} operations; the limit is {}", cost, most_operations);
        read_map_defaults(file_, system_);
    }

    std::optional<Term> value_of(const std::string& name) override {
        if (name == "t") return variable_term(time_input);
        const auto found = meanings_.find(name);
        if (found == meanings_.end()) return std::nullopt;
        return resolved(found->second);
    }

    Term time_derivative(Term term) override {
        const auto count = static_cast<int>(system_.variables.size());
        const Tape tape({term});
        differentiated_ += tape.nodes.size() + term.id() / 64;  // finding its nodes takes time too
        if (differentiated_ > 2'000'000) throw GraphTooLarge();
        for (int rate = count / 2; lagrangian_ != nullptr && rate < count; ++rate) {
            if (tape.reads(Level::state, rate))
                throw FormulaError(
                    0, fmt::format("dot takes a function of the coordinates and t, and this has the rate {}",
                                   system_.variables[rate].name));
        }
        if (lagrangian_ != nullptr) return along_the_motion({term}, count / 2)[0];
        return changes({term}, [&](Term input) -> Term {
            if (input.level() != Level::state) return 0;
            return input == variable_term(time_input) ? 1 : resolved(equations_.at(input.node().index));
        })[0];
    }

    std::vector<std::string> names() const override { return {std::from_range, meanings_ | std::views::keys}; }

  private:
    using Entry = SystemFile::Entry;

    // A term, or a formula that is read when it is first needed.
    struct Meaning {
        Entry entry{};
        std::optional<Term> term;
    };

    Term resolved(Meaning& meaning) {
        if (meaning.term) return *meaning.term;
        const std::string& name = meaning.entry.name;
        if (const auto first = std::ranges::find(reading_, name); first != reading_.end())
            throw FormulaError(
                0, fmt::format("{} is defined by itself: {} → {}; one of these needs a formula without the next", name,
                               join({first, reading_.end()}, " → "), name));
        reading_.push_back(name);
        meaning.term = file_.formula(*meaning.entry.value, *this);
        reading_.pop_back();
        return *meaning.term;
    }

    Place main_place() const { return (lagrangian_ != nullptr ? lagrangian_ : file_.top("equations"))->place; }

    void check_name(const Entry& entry) const {
        if (!is_name(entry.name) || entry.name.size() > 40)
            file_.refuse(entry.place, "{} is no name; a name is a letter, and then up to 39 letters, digits and _",
                         in_quotes(entry.name));
        if (entry.name == "t") file_.refuse(entry.place, "t is the time; choose another name");
    }

    void declare(const Entry& entry, std::optional<Term> term) {
        check_name(entry);
        if (const auto [earlier, is_new] = meanings_.try_emplace(entry.name, entry, term); !is_new)
            file_.refuse(entry.place, "{} is already declared, in line {}", entry.name,
                         earlier->second.entry.place.line);
    }

    void read_names() {
        for (const Entry& each : file_.items_of(file_.top("variables"))) {
            if (std::ssize(system_.variables) == most_variables)
                file_.refuse(each.place, "a system has at most {} variables", most_variables);
            declare(each, variable_term(std::ssize(system_.variables)));
            system_.variables.push_back({each.name, symbol_for(each.name)});
        }
        if (system_.variables.empty())
            file_.refuse({}, R"(the variables must be listed, as in variables = ["x", "v"])");
        for (const Entry& each : file_.entries_of(file_.top("parameters"))) {
            if (std::ssize(system_.parameters) == most_parameters)
                file_.refuse(each.place, "a system has at most {} parameters", most_parameters);
            declare(each, parameter_term(parameter_slot(std::ssize(system_.parameters))));
            system_.parameters.push_back({each.name, symbol_for(each.name)});
        }
        for (const Entry& each : file_.entries_of(file_.top("let"))) declare(each, std::nullopt);
        for (const Entry& each : file_.items_of(file_.top("angles"))) {
            Declared& angle = declared_by(file_, each, system_);
            angle.is_angle = true;
            angle.unit = "°";
        }
        for (int i = 0; const Declared& each : system_.variables)
            system_.formulas.angles |= (each.is_angle ? 1U : 0U) << i++;

        const Entry* equations = file_.top("equations");
        if ((lagrangian_ == nullptr) == (equations == nullptr))
            file_.refuse(equations != nullptr ? equations->place : Place{},
                         "a system needs either a lagrangian or [equations]{}",
                         equations != nullptr ? ", not both" : "");
        equations_.resize(lagrangian_ == nullptr ? system_.variables.size() : 0);
        for (const Entry& each : file_.entries_of(equations))
            equations_.at(variable_named_by(each, equations_.size())).entry = each;
        for (std::size_t i = 0; i < equations_.size(); ++i) {
            const std::string& name = system_.variables[i].name;
            if (equations_[i].entry.value == nullptr)
                file_.refuse(equations->place, "{0} has no equation; add its rate of change, as in {0} = \"0\"", name);
            equations_[i].entry.name = fmt::format("dot({})", name);
        }
    }

    // It must be one of the first `count`.
    std::size_t variable_named_by(const Entry& entry, std::size_t count) const {
        const std::vector<std::string> names = names_of(std::span(system_.variables).first(count));
        const auto found = std::ranges::find(names, entry.name);
        if (found != names.end()) return found - names.begin();
        const std::string hint = suggestion(entry.name, names);
        file_.refuse(entry.place, "{} is no {}{}", in_quotes(entry.name),
                     count == system_.variables.size() ? "variable" : "coordinate",
                     hint.empty() ? "; it must be " + alternatives(names) : hint);
    }

    std::string default_of(const Entry& entry, bool is_angle) {
        const std::optional<TypedNumber> number = TypedNumber::parse(lowercase(trimmed(file_.text_of(*entry.value))));
        const Place place = SystemFile::place_of(*entry.value);
        if (is_angle && (!number || !lists(" deg rad pi", number->unit) || std::fabs(number->value()) > 1e12))
            file_.refuse(place, "{} is an angle, so it takes degrees, or in quotes the like of 1.2rad and pi/2",
                         entry.name);
        if (is_angle) return number->unit == "deg" ? number->digits : number->text();

        const std::optional<dd_real> value = file_.formula(*entry.value, *this).constant();
        if (!value) file_.refuse(place, "a default is a number; a formula of other names goes under [let]");
        if (abs(*value) > widest_typed_value) file_.refuse(place, "a default is at most {:g}", widest_typed_value);
        return number && number->unit.empty() ? number->text() : (Precise(value->x[0]) + value->x[1]).text(31);
    }

    void read_defaults() {
        for (const Entry& each : file_.entries_of(file_.top("start")))
            variable_named_by(each, system_.variables.size());
        for (const char* key : {"parameters", "start"}) {
            for (const Entry& each : file_.entries_of(file_.top(key))) {
                Declared& quantity = declared_by(file_, each, system_);
                quantity.default_text = default_of(each, quantity.is_angle);
            }
        }
        const auto set_axis = [](Declared& each, double spans) {
            const double value = value_of_checked(each.default_text);
            each.axis = each.is_angle
                            ? AxisDefault{0, 360}
                            : AxisDefault{value, value == 0 ? 4 : spans * std::fabs(value), value > 0 ? value : 1};
        };
        for (Declared& each : system_.variables) set_axis(each, 4);
        for (Declared& each : system_.parameters) set_axis(each, 1);
    }

    void read_equations() {
        for (const char* key : {"dissipation", "forces"}) {
            if (const Entry* entry = file_.top(key))
                file_.refuse(entry->place, "{} needs a lagrangian; here it belongs in the equations", key);
        }
        Terms slopes;
        for (Meaning& each : equations_) slopes.push_back(resolved(each));
        system_.formulas.slopes = system_.formulas.tangent_slopes = Tape(simplest(slopes));
    }

    // Variables in the wrong order show as masses that are missing, or of both signs.
    void check_masses(const Terms& masses) const {
        const Terms at_start = Tape(masses).terms([&](Term input) -> Term {
            const auto index = static_cast<int>(input.node().index);
            if (input == variable_term(time_input)) return 0;
            const Declared& quantity = input.level() == Level::state ? system_.variables.at(index)
                                                                     : system_.parameters.at(index - parameter_slot(0));
            return value_of_checked(quantity.default_text) / (quantity.is_angle ? degrees_per_radian : 1);
        });
        const auto is_positive = [](Term mass) { return mass.constant() > 0; };
        for (std::size_t i = 0; i < masses.size(); ++i) {
            const bool is_negative = is_positive(-at_start[i]) && std::ranges::any_of(at_start, is_positive);
            if (masses[i] != 0 && !is_negative) continue;
            file_.refuse(lagrangian_->place,
                         "{} in {}, the rate of {}; variables must list all coordinates first, and then their rates",
                         is_negative ? "the kinetic energy is negative"
                                     : "the mass matrix is singular, since there is no kinetic energy",
                         system_.variables[masses.size() + i].name, system_.variables[i].name);
        }
    }

    void derive_equations() {
        const std::size_t count = system_.variables.size() / 2;
        if (system_.variables.size() % 2 == 1)
            file_.refuse(file_.top("variables")->place,
                         "a Lagrangian needs an even number of variables: the coordinates, and then their rates");
        const Entry* dissipation = file_.top("dissipation");
        const Term lagrangian = file_.formula(*lagrangian_->value, *this);
        Terms forces(count);
        for (const Entry& each : file_.entries_of(file_.top("forces")))
            forces[variable_named_by(each, count)] = file_.formula(*each.value, *this);

        const Lagrangian derived(lagrangian, dissipation != nullptr ? file_.formula(*dissipation->value, *this) : 0,
                                 forces);
        check_masses(derived.masses);
        for (std::size_t i = 0; i < count; ++i) {
            Declared& rate = system_.variables[count + i];
            if (system_.variables[i].is_angle && !rate.is_angle) rate.unit = "rad/s";
        }
        system_.formulas.slopes = Tape(derived.slopes);
        system_.formulas.tangent_slopes = Tape(derived.tangent_slopes);
        system_.formulas.spare_energies = Tape(derived.spare_energies(system_.formulas.angles));
        system_.mechanical = {Tape({derived.energy}), Tape(derived.leaks),  Tape(derived.mass_rows),
                              Tape(derived.pushes),   Tape(derived.masses), Tape(derived.pivots),
                              lagrangian_->place};
    }

    Terms named_formulas(const char* key, std::size_t most, std::vector<std::string>& names) {
        Terms formulas;
        for (const Entry& each : file_.entries_of(file_.top(key))) {
            check_name(each);
            if (formulas.size() == most) file_.refuse(each.place, "a system has at most {} {}", most, key);
            names.push_back(each.name);
            formulas.push_back(file_.formula(*each.value, *this));
        }
        return formulas;
    }

    void read_watched() {
        system_.formulas.events = Tape(named_formulas("events", most_watched, system_.event_names));
        system_.formulas.invariants = Tape(named_formulas("invariants", most_watched - 1, system_.invariant_names));
        for (const Entry& each : file_.entries_of(file_.top("invariants"))) {
            if (find_named(system_.variables, each.name) != nullptr)
                file_.refuse(each.place, "{} is a variable's name; choose another", each.name);
        }
    }

    void read_period() {
        const Entry* entry = file_.top("period");
        if (entry == nullptr) return;
        const Term period = file_.formula(*entry->value, *this);
        if (period.level() == Level::state) file_.refuse(entry->place, "the period may depend on parameters alone");
        system_.period = Tape({period});
    }

    System& system_;
    SystemFile file_;
    const Entry* lagrangian_;  // null for equations
    std::map<std::string, Meaning> meanings_;
    std::vector<Meaning> equations_;
    std::size_t differentiated_ = 0;    // nodes, by all calls of dot
    std::vector<std::string> reading_;  // the formulas that wait for the one being read
};
// NOLINTEND(misc-no-recursion)

}  // namespace

System::System(std::string name, std::string_view text) : source{std::move(name), as_toml_has_it(text)} {
    const Graph graph;
    SystemReader(*this).read();
}

}  // namespace pendula
