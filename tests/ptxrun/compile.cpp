// Turns a kernel's text into instructions that a warp can run.
#include <algorithm>
#include <cctype>
#include <cstring>
#include <optional>
#include <ranges>
#include <utility>

#include "tests/ptxrun/machine.hpp"
#include "tests/ptxrun/reader.hpp"

namespace ptxrun {
namespace {

// Builds one kernel. Calls are inlined, so each thread's registers and local memory have fixed places.
class Compiler : Names {
  public:
    Compiler(Module& module, Kernel& kernel) : module_(module), kernel_(kernel) {}

    void entry(Reader reader) {
        reader.next();
        scopes_.emplace_back();
        for (const Variable& parameter : reader.parameters()) {
            const u64 address = place(parameter, kernel_.param_bytes).address;
            kernel_.parameters.push_back({address, address + parameter.bytes});
        }
        while (reader.peek() != "{") tuning(reader);
        function_body(reader);
        kernel_.code.push_back({.flow = Flow::exit, .cost = Cost::free});
        if (dynamic_shared_) {
            kernel_.shared_bytes = (kernel_.shared_bytes + 15) / 16 * 16;
            for (Operand row : *dynamic_shared_) kernel_.constants.emplace_back(row, kernel_.shared_bytes);
        }
    }

  private:
    struct Scope {
        std::map<Text, Type> declared;  // `%r<9>` is filed under `%r`
        std::map<Text, Operand> registers;
        std::map<Text, Variable> variables;
        std::map<Text, u32> labels;
        std::vector<std::pair<Text, u32>> branches;  // whose label is still to be found
    };

    void tuning(Reader& reader) {
        const Text directive = reader.next();
        if (directive != ".maxntid" && directive != ".reqntid" && directive != ".minnctapersm" &&
            directive != ".maxnreg")
            throw Fault{"unknown directive " + in_ticks(directive)};
        std::vector<u64> values;
        do values.push_back(reader.integer());
        while (reader.accept(","));
        values.resize(3, 1);
        if (directive == ".maxntid") kernel_.max_threads = std::min<u64>(1024, values[0] * values[1] * values[2]);
        if (directive == ".reqntid") kernel_.required_shape = values;
    }

    const Variable& place(Variable variable, std::size_t& used, Scope* scope = nullptr) {
        variable.address = (used + variable.alignment - 1) / variable.alignment * variable.alignment;
        used = variable.address + variable.bytes;
        return (scope != nullptr ? *scope : scopes_.back()).variables[variable.name] = variable;
    }

    void function_body(Reader& reader) {
        block(reader);
        const Scope& scope = scopes_.back();
        for (const auto& [label, branch] : scope.branches) {
            if (label != "ret") throw Fault{"unknown label " + in_ticks(label)};
            kernel_.code[branch].target = kernel_.code.size();
        }
        scopes_.pop_back();
    }

    void block(Reader& reader) {
        reader.expect("{");
        scopes_.emplace_back();
        while (!reader.accept("}")) {
            if (reader.peek() == "{") {
                block(reader);
            } else if (reader.peek(1) == ":") {
                scopes_.back().labels[reader.next()] = kernel_.code.size();
                reader.next();
            } else if (reader.accept(".pragma")) {
                reader.skip_past(";");
            } else {
                reader.peek().starts_with('.') ? declaration(reader) : instruction(reader);
                reader.expect(";");
            }
        }
        const Scope scope = std::move(scopes_.back());
        scopes_.pop_back();
        for (const auto& [label, branch] : scope.branches) {
            if (scope.labels.contains(label)) {
                kernel_.code[branch].target = scope.labels.at(label);
            } else {
                scopes_.back().branches.emplace_back(label, branch);
            }
        }
    }

    void declaration(Reader& reader) {
        if (reader.accept(".reg")) {
            const Type type = Type::named(reader.peek().substr(1));
            if (!type.exists()) throw Fault{"unknown type " + in_ticks(reader.peek())};
            reader.next();
            do {
                scopes_.back().declared[reader.next()] = type;
                if (reader.accept("<")) reader.skip_past(">");
            } while (reader.accept(","));
            return;
        }
        Variable variable = reader.variable();
        if (variable.space == Space::param) variable.space = Space::local;  // a call's argument
        if (variable.space < Space::shared)
            throw Fault{in_ticks(variable.name) + " must be declared outside functions"};
        place(variable, variable.space == Space::shared ? kernel_.shared_bytes : kernel_.local_bytes);
    }

    void instruction(Reader& reader) {
        Instruction result;
        const char* const first = reader.peek().data();
        result.text = Text(first, std::strcspn(first, ";"));
        result.guarded = reader.accept("@");
        if (result.guarded) {
            result.guard_negated = reader.accept("!");
            result.guard = operand(reader.next(), {'p', 32});
        }
        Statement statement;
        for (Text rest = reader.next(); !rest.empty();) {
            const Text part = rest.substr(0, rest.find('.'));
            (statement.opcode.empty() ? statement.opcode : statement.modifiers.emplace_back()) = part;
            rest.remove_prefix(std::min(part.size() + 1, rest.size()));
        }
        const bool plain = statement.modifiers.empty() || statement.modifiers == std::vector<Text>{"uni"};
        if (plain && statement.opcode == "call") return call(reader, result);
        if (plain && (statement.opcode == "bra" || statement.opcode == "ret")) {
            result.flow = Flow::branch;
            scopes_.back().branches.emplace_back(statement.opcode == "bra" ? reader.next() : "ret",
                                                 kernel_.code.size());
        } else {
            for (; reader.peek() != ";"; reader.accept(",")) statement.arguments.push_back(reader.argument());
            try {
                decode(statement, *this, result);
            } catch (const Fault& fault) {
                throw Fault{fault.message + " in " + in_ticks(result.text)};
            }
        }
        kernel_.code.push_back(result);
    }

    void call(Reader& reader, Instruction site) {
        std::vector<Text> actual = reader.list("(", ")", &Reader::next);
        reader.accept(",");
        const Text name = reader.next();
        reader.accept(",");
        for (Text argument : reader.list("(", ")", &Reader::next)) actual.push_back(argument);
        if (!module_.functions.contains(name)) {  // such as a failed assertion, which matters only if it is reached
            site.variant = name;
            site.run = [](Warp&, const Instruction& in, Mask) { throw Fault{"unknown call " + in_ticks(in.variant)}; };
            return kernel_.code.push_back(site);
        }
        if (std::ranges::count(callers_, name) > 0) throw Fault{"recursive call of " + in_ticks(name)};

        Reader callee{module_.tokens, module_.functions.at(name)};
        std::vector<Variable> formal = callee.parameters();
        callee.next();
        for (const Variable& parameter : callee.parameters()) formal.push_back(parameter);
        callee.accept(".noreturn");
        Scope bindings;
        for (std::size_t i = 0; i < formal.size(); ++i) {
            const Variable* argument = actual.size() == formal.size() ? find_variable(actual[i]) : nullptr;
            if (argument == nullptr) throw Fault{"wrong arguments for " + in_ticks(name)};
            bindings.variables[formal[i].name] = *argument;
        }
        // The call becomes a branch over the body, taken by the lanes whose guard fails.
        site.flow = Flow::branch;
        site.guard_negated = !site.guard_negated;
        const std::size_t position = kernel_.code.size();
        kernel_.code.push_back(site);
        scopes_.push_back(bindings);
        callers_.push_back(name);
        function_body(callee);
        callers_.pop_back();
        kernel_.code[position].target = site.guarded ? kernel_.code.size() : position + 1;
    }

    const Variable* find_variable(Text name) {
        for (Scope& scope : std::views::reverse(scopes_)) {
            if (scope.variables.contains(name)) return &scope.variables.at(name);
        }
        if (!module_.variables.contains(name)) return nullptr;
        const Variable& variable = module_.variables.at(name);
        if (variable.space != Space::shared || variable.bytes == 0) return &variable;
        return &place(variable, kernel_.shared_bytes, &scopes_.front());
    }

    Operand new_row(bool wide) {
        return {std::exchange(kernel_.register_bytes, kernel_.register_bytes + (wide ? 8 : 4) * warp_size), wide};
    }

    Operand constant(u64 value, bool wide) {
        const auto [entry, is_new] = constants_.try_emplace({value, wide});
        if (is_new) kernel_.constants.emplace_back(entry->second = new_row(wide), value);
        return entry->second;
    }

    Operand operand(Text name, Type type) override {
        const bool wide = type.bits == 64;
        if (name == "_") return {0, wide};
        if (name == "WARP_SZ") return constant(warp_size, wide);
        if (const auto value = number(name)) {
            const bool matches = name.size() == (wide ? 18 : 10) && std::tolower(name[1]) == (wide ? 'd' : 'f');
            if (type.kind == 'f' && !matches) throw Fault{"unknown form of number " + in_ticks(name)};
            return constant(type.kind == 'p' ? std::min<u64>(*value, 1) : *value, wide);
        }
        const Text family = name.substr(0, name.find_last_not_of("0123456789") + 1);
        for (Scope& scope : std::views::reverse(scopes_)) {
            const auto declared = scope.declared.find(scope.declared.contains(name) ? name : family);
            if (declared == scope.declared.end()) continue;
            if (!scope.registers.contains(name)) scope.registers[name] = new_row(declared->second.bits == 64);
            return scope.registers[name];
        }
        if (const Variable* variable = find_variable(name)) {
            if (variable->space != Space::shared || variable->bytes > 0) return constant(variable->address, wide);
            if (!dynamic_shared_) dynamic_shared_ = {new_row(false), new_row(true)};
            return (*dynamic_shared_)[wide ? 1 : 0];
        }
        if (!is_special_register(name)) throw Fault{"unknown name " + in_ticks(name)};
        if (!kernel_.special_registers.contains(name)) kernel_.special_registers[name] = new_row(false);
        return kernel_.special_registers[name];
    }

    Space space_of(Text name) override {
        const Variable* variable = find_variable(name);
        return variable != nullptr ? variable->space : Space::generic;
    }

    Module& module_;
    Kernel& kernel_;
    std::vector<Scope> scopes_;
    std::vector<Text> callers_;
    std::map<std::pair<u64, bool>, Operand> constants_;
    std::optional<std::array<Operand, 2>> dynamic_shared_;  // its address, narrow and wide
};

}  // namespace

void compile(Module& module, std::size_t position, Kernel& kernel) {
    Compiler(module, kernel).entry({module.tokens, position});
}

}  // namespace ptxrun
