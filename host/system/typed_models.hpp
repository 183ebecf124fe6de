// Typed systems as models. Each is made once, and lasts as long as the process, as the built-in models do.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "host/system/catalog.hpp"

namespace pendula {

struct ShippedSystem {
    std::string_view name, text;
};

// The files in the folder `shipped`.
std::span<const ShippedSystem> shipped_systems();

// The names of the built-in models, and of the shipped systems.
std::vector<std::string> model_names();

// Throws `InputError` for a mistake in the text. `file` is what messages call it; its stem names the model.
const ModelEntry& typed_model(const std::string& file, std::string_view text);

// One of `model_names`; null for any other.
const ModelEntry* find_model(std::string_view name);

// The same typed model, where these parameters are 0: one bit for each. Its steps then skip them, and more may be
// proved of it.
const ModelEntry& with_zeros(const ModelEntry& model, std::uint64_t parameters);

// Whether a whole turn of this variable changes nothing that any measure could show.
bool ignores_whole_turns(const System& system, int variable);

// Throws `InputError` when a typed system's equations have no value at the start.
void check_start(const ModelEntry& model, const Setup& setup);

}  // namespace pendula
