// Reads a module's draft at once, and each kernel when it is first wanted.
#include <algorithm>
#include <cstring>
#include <utility>

#include "tests/ptxrun/counters.hpp"
#include "tests/ptxrun/machine.hpp"
#include "tests/ptxrun/memory.hpp"
#include "tests/ptxrun/reader.hpp"

namespace ptxrun {
namespace {

void read_variable(Reader& reader, Module& module) {
    Variable variable = reader.variable();
    if (variable.space != Space::shared) {
        variable.address = memory().allocate(variable.bytes, variable.space);
        std::byte* data = memory().find(variable.address, variable.bytes, Memory::every_card);
        std::fill_n(data, variable.bytes, std::byte{0});
        if (reader.accept("=")) {
            const auto values =
                reader.peek() == "{" ? reader.list("{", "}", &Reader::integer) : std::vector{reader.integer()};
            const std::size_t size = variable.type.bytes();
            if (values.size() * size > variable.bytes) throw Fault{"too many values for " + in_ticks(variable.name)};
            for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(data + i * size, &values[i], size);
        }
    }
    reader.expect(";");
    module.variables[variable.name] = variable;
}

}  // namespace

Module::Module(std::string ptx) try : source(std::move(ptx)), tokens(tokenize(source)) {
    for (Reader reader{tokens}; !reader.peek().empty();) {
        if (reader.accept(".version")) {
            reader.next();
        } else if (reader.accept(".address_size")) {
            reader.expect("64");
        } else if (reader.accept(".target")) {
            architecture = std::stoi(std::string(reader.next().substr(3)));
            while (reader.accept(",")) reader.next();
        } else if (reader.accept(".section")) {  // debugging information
            reader.skip_past("}");
        } else if (reader.accept(".entry") || reader.accept(".func")) {
            const std::size_t start = reader.at;
            if (reader.peek() == "(") reader.skip_past(")");
            const Text name = reader.next();
            while (reader.peek() != ";" && reader.peek() != "{") reader.next();
            if (reader.next() == ";") continue;
            reader.skip_body();
            functions[name] = start;
        } else if (!reader.accept(".visible") && !reader.accept(".weak") && !reader.accept(".extern")) {
            read_variable(reader, *this);
        }
    }
    if (architecture == 0) throw Fault{"it has no .target"};
} catch (const Fault& fault) {
    stop("cannot load the PTX: " + fault.message);
}

Kernel* Module::kernel(Text name) try {
    const auto function = functions.find(name);
    if (function == functions.end() || tokens[function->second - 1] != ".entry") return nullptr;
    auto& kernel = kernels[function->first];
    if (!kernel) {
        kernel = std::make_unique<Kernel>(Kernel{.name = readable_name(name), .architecture = architecture});
        compile(*this, function->second, *kernel);
        if (kernel->shared_bytes > static_shared_limit) throw Fault{"too much static shared memory"};
        kernel->dynamic_shared_limit = static_shared_limit - kernel->shared_bytes;
        lay_out(*kernel);
    }
    return kernel.get();
} catch (const Fault& fault) {
    stop(readable_name(name) + ": " + fault.message);
}

}  // namespace ptxrun
