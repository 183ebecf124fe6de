#include "host/system/typed_models.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>

#include "host/base/text.hpp"
#include "host/system/proofs.hpp"
#include "host/system/system.hpp"
#include "kernels/typed/evaluator.hpp"
#include "kernels/typed/waves.hpp"

namespace pendula {
namespace {

// A system, with some of its parameters at 0.
class Specialised {
  public:
    Specialised(const System& system, std::string_view name, std::uint64_t zeros)
        : zeros_(zeros), equations_(formulas_of(system)) {
        entry.name = name;
        entry.description = system.description;
        entry.default_axes = system.axes;
        entry.system = &system;
        entry.equations = &equations_;
        entry.index = -1;

        const std::uint32_t odd = mirrored_variables(system),
                            cyclic = periodic_angles(equations_.slopes, equations_.angles);
        entry.has_mirror = odd != 0;
        for (int i = 0; const Declared& each : system.variables) {
            entry.variables.push_back(
                {each.name, each.symbol, each.name, "", each.is_angle, has_bit(odd, i), each.unit, has_bit(cyclic, i)});
            ++i;
        }

        // The first is the usual one.
        for (const auto& [measure, is_offered] : {std::pair{"event", !system.event_names.empty()},
                                                  {"flip", equations_.angles != 0},
                                                  {"lyapunov", !jumps_with_the_state(equations_.slopes)},
                                                  {"divergence", true},
                                                  {"energy-error", !entry.invariants.empty()},
                                                  {"state", true}}) {
            if (is_offered) entry.offered.push_back(find_named(measures(), measure)->index);
        }
    }

    ModelEntry entry{};

  private:
    Terms terms_of(const Tape& tape) const {
        return tape.terms([&](Term input) {
            const int parameter = static_cast<int>(input.node().index) - parameter_slot(0);
            return input.level() == Level::setup && has_bit(zeros_, parameter) ? 0 : input;
        });
    }

    // A jump has no derivative, so it would hide from the leaks.
    bool is_conservative(const System::Mechanical& mechanical) const {
        return std::ranges::all_of(terms_of(mechanical.leaks), [](Term leak) { return leak == 0; }) &&
               !Tape(terms_of(mechanical.energy)).uses({Op::sign});
    }

    Formulas formulas_of(const System& system) {
        const Graph graph;
        const Formulas& given = system.formulas;
        Formulas formulas{given.angles, Tape(terms_of(given.slopes)), Tape(terms_of(given.tangent_slopes)),
                          Tape(terms_of(given.events))};
        Terms invariants = terms_of(given.invariants);
        entry.invariants = system.invariant_names;

        const bool keeps_energy = system.mechanical && is_conservative(*system.mechanical);
        if (keeps_energy && periodic_angles(formulas.slopes, given.angles) == given.angles)
            formulas.spare_energies = Tape(terms_of(given.spare_energies));
        if (keeps_energy && !std::ranges::contains(entry.invariants, "energy") &&
            find_named(system.variables, "energy") == nullptr) {
            invariants.insert(invariants.begin(), terms_of(system.mechanical->energy)[0]);
            entry.invariants.insert(entry.invariants.begin(), "energy");
            entry.keeps_energy = true;
        }
        formulas.invariants = Tape(invariants);
        std::ranges::transform(invariants, invariants.begin(), size_of_parts);
        formulas.invariant_sizes = Tape(invariants);
        return formulas;
    }

    // All of them, or else the angles and their rates; 0 when neither is a symmetry.
    std::uint32_t mirrored_variables(const System& system) const {
        const int count = equations_.variable_count();
        const std::uint32_t all = ~0U >> (32 - count);
        for (const std::uint32_t negated :
             {all, system.mechanical ? all & (equations_.angles | equations_.angles << count / 2) : 0}) {
            if (is_mirrored_by(equations_, negated)) return negated;
        }
        return 0;
    }

    std::uint64_t zeros_;
    Equations equations_;
};

struct Registry {
    std::mutex mutex;
    std::map<std::pair<std::string, std::string>, System> systems;  // by name and text
    std::map<std::pair<const System*, std::uint64_t>, Specialised> models;
};

Registry& registry() {
    static Registry& instance = *new Registry;  // other threads may use it while the process ends
    return instance;
}

const ModelEntry& specialised(const System& system, std::string_view name, std::uint64_t zeros) {
    return registry().models.try_emplace({&system, zeros}, system, name, zeros).first->second.entry;
}

}  // namespace

std::span<const ShippedSystem> shipped_systems() {
    static constexpr std::array systems{
#include <shipped_systems.inc>
    };
    return systems;
}

std::vector<std::string> model_names() {
    std::vector<std::string> names = names_of(models());
    names.append_range(names_of(shipped_systems()));
    return names;
}

const ModelEntry& typed_model(const std::string& file, std::string_view text) {
    std::string name = lowercase(file).ends_with(".toml") ? std::filesystem::path(file).stem().string() : file;
    name = in_utf8(code_points(name).substr(0, 60));
    std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' ' || letter == '/'; }, '_');
    const std::scoped_lock lock(registry().mutex);
    const auto& [key, system] = *registry().systems.try_emplace({name, std::string(text)}, file, text).first;
    return specialised(system, key.first, 0);
}

const ModelEntry* find_model(std::string_view name) {
    const auto shipped = std::ranges::find(shipped_systems(), name, &ShippedSystem::name);
    return shipped != shipped_systems().end() ? &typed_model(std::string(name), shipped->text)
                                              : find_named(models(), name);
}

const ModelEntry& with_zeros(const ModelEntry& model, std::uint64_t parameters) {
    const std::scoped_lock lock(registry().mutex);
    return specialised(*model.system, model.name, parameters);
}

bool ignores_whole_turns(const System& system, int variable) {
    const Formulas& all = system.formulas;
    const auto is_periodic = [&](const Tape& tape) { return has_bit(periodic_angles(tape, all.angles), variable); };
    return is_periodic(all.slopes) && is_periodic(all.events) && is_periodic(all.invariants) &&
           (!system.mechanical || is_periodic(system.mechanical->energy));
}

void check_start(const ModelEntry& model, const Setup& setup) {
    const System& system = *model.system;
    Coordinates start{};
    std::copy_n(setup.slots.begin(), model.variable_count(), start.begin());
    if (system.mechanical) {
        Evaluator masses(system.mechanical->masses, setup), pivots(system.mechanical->pivots, setup);
        for (std::size_t i = 0; const auto [mass, pivot] : std::views::zip(masses(start, 0), pivots(start, 0))) {
            if (std::fabs(pivot) <= 1e-13 * std::fabs(mass)) {
                throw system.source.mistake(system.mechanical->place,
                                            fmt::format("the mass matrix is singular at the start, where {} has no "
                                                        "inertia of its own; start elsewhere, give it some, or check "
                                                        "that variables lists all coordinates before their rates",
                                                        model.variables[i].name));
            }
            ++i;
        }
    }
    Evaluator slopes(model.equations->slopes, setup);
    for (std::size_t i = 0; const double slope : slopes(start, 0)) {
        if (!std::isfinite(slope))
            throw InputError(
                "the rate of change of {} has no finite value at the start; choose another with @set, or under [start]",
                model.variables[i].name);
        ++i;
    }
}

}  // namespace pendula
