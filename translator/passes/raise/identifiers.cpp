#include "raise/identifiers.h"

#include "support/embedded_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace cudafy {

std::span<const EmbeddedFile> reserved_name_files();

namespace passes {
namespace {

constexpr std::size_t max_identifier_length = 100;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

// Each name with the narrowest scope in which it is taken.
const std::unordered_map<std::string_view, NameScope>& reserved_names() {
    static const auto names = [] {
        std::unordered_map<std::string_view, NameScope> read;
        NameScope scope = NameScope::Local;
        for (std::string_view rest = reserved_name_files().front().content; !rest.empty();) {
            const std::string_view word = rest.substr(0, rest.find_first_of(rest[0] == '#' ? "\n" : " \n"));
            rest.remove_prefix(std::min(word.size() + 1, rest.size()));
            if (word == "[global]") {
                scope = NameScope::Global;
            }
            read.emplace(word, scope);
        }
        return read;
    }();
    return names;
}

bool is_reserved(std::string_view name, NameScope scope) {
    const auto known = reserved_names().find(name);
    if ((known != reserved_names().end() && (known->second == NameScope::Local || scope == NameScope::Global)) ||
        name.starts_with("CUDA") || name.starts_with("CU_") || (name.starts_with("cuda") && name.size() > 4)) {
        return true;
    }
    return scope == NameScope::Global && (name.starts_with("curand") || name.starts_with("make_cu") ||
                                          (name.starts_with("cu") && name.size() > 2 && is_upper(name[2])));
}

} // namespace

std::string legal_identifier(std::string_view name, NameScope scope) {
    std::string legal;
    for (const char c : name.substr(0, max_identifier_length)) {
        if (is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z')) {
            legal += c;
        } else if (static_cast<unsigned char>(c) >= 0x80) {
            legal += fmt::format("{}{:02X}", (c & 0x40) != 0 ? "u" : "", static_cast<unsigned char>(c));
        } else if (!legal.ends_with('_')) {
            legal += '_';
        }
    }
    // C keeps `_Name` everywhere, and `_name` at file scope.
    if (legal.starts_with('_') && (scope == NameScope::Global || legal.size() == 1 || is_upper(legal[1]))) {
        legal.erase(0, 1);
    }
    if (legal.empty() || is_digit(legal[0])) {
        legal.insert(0, "n");
    }
    return is_reserved(legal, scope) ? "my_" + legal : legal;
}

std::string NameSet::take(const std::string& legal, const std::function<bool(const std::string&)>& is_off_limits) {
    const auto is_free = [&](const std::string& name) {
        return !taken_.contains(name) && !(is_off_limits && is_off_limits(name));
    };
    std::string name = legal;
    while (!is_free(name)) {
        name = legal_identifier(
            fmt::format("{}_{}", legal.substr(0, max_identifier_length - 10), ++numbers_[legal] + 1), NameScope::Local);
    }
    taken_.insert(name);
    return name;
}

} // namespace passes
} // namespace cudafy
