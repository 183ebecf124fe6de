// A system's file as TOML, with the checks that all its parts share. Each throws `InputError`, with the place.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/base/text.hpp"
#include "host/base/toml_library.hpp"
#include "host/system/formula.hpp"
#include "host/system/system_text.hpp"

namespace pendula {

class SystemFile {
  public:
    struct Entry {
        std::string name;
        Place place;  // of its name
        const toml::node* value;
    };
    using Entries = std::vector<Entry>;  // in the file's order

    explicit SystemFile(const SystemText& source);

    template <class... Values>
    [[noreturn]] void refuse(Place place, fmt::format_string<const Values&...> format, const Values&... values) const {
        throw source_->mistake(place, fmt::format(format, values...));
    }

    static Place place_of(const toml::node& node) { return {node.source().begin.line, node.source().begin.column}; }

    // Null where the file lacks it.
    const Entry* top(std::string_view key) const { return find_named(top_, key); }

    // Those of a table, which may be null. With `keys`, they must be among those, in any letter case.
    Entries entries_of(const Entry* table, const std::vector<std::string>& keys = {}) const;

    // The items of a list, or the pieces of a text between commas. Each is named by its text.
    Entries items_of(const Entry* list) const;

    // A text, or a number with all its digits.
    std::string text_of(const toml::node& value) const;

    Term formula(const toml::node& value, Scope& scope) const;

  private:
    Entries entries_in(const toml::table& table, const std::vector<std::string>& keys) const;
    Place place_in(const toml::node& value, std::size_t offset) const;

    const SystemText* source_;
    toml::table table_;
    Entries top_;
};

}  // namespace pendula
