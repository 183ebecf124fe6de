#include "host/base/error.hpp"

#include <algorithm>

namespace pendula {
namespace {

constexpr char name_mark = '\x1f';

// Bytes beyond ASCII are parts of letters such as θ.
bool is_in_name(unsigned char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || byte == '-' || byte >= 0x80;
}

}  // namespace

std::string message_from(fmt::string_view format, fmt::format_args values) {
    std::string marked(format.data(), format.size());
    std::ranges::replace(marked, '@', name_mark);
    return fmt::vformat(marked, values);
}

std::string spelt(std::string_view message, const std::function<std::string(std::string_view)>& spelling) {
    std::string text;
    for (std::size_t at = 0; (at = message.find(name_mark)) != std::string_view::npos;) {
        text += message.substr(0, at);
        message.remove_prefix(at + 1);
        const std::string_view name(message.begin(), std::ranges::find_if_not(message, is_in_name));
        text += spelling ? spelling(name) : std::string(name);
        message.remove_prefix(name.size());
    }
    return text.append(message);
}

std::string Error::setting() const {
    std::string first;
    spelt(marked(), [&](std::string_view name) { return first.empty() ? first = name : first; });
    return first;
}

std::string message_of(const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    return own != nullptr ? own->marked() : error.what();
}

}  // namespace pendula
