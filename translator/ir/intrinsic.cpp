#include "ir/intrinsic.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>

namespace cudafy::ir {
namespace {

struct Row {
    std::string_view name;
    std::string_view signature;
    Action action;
    Ordering ordering;
    Scope scope;
    std::string_view c_function;
    std::string_view header;
};

constexpr Row rows[] = {
#define CUDAFY_INTRINSIC(name, signature, action, ordering, scope, function, header)                                   \
    {#name, signature, Action::action, Ordering::ordering, Scope::scope, function, header},
#include "ir/intrinsics.def"
};

Slot parse_slot(std::string_view text) {
    const std::size_t space = text.find(' ');
    if (space == std::string_view::npos) {
        return {text};
    }
    const std::string_view use = text.substr(0, space);
    return {text.substr(space + 1), true, use == "in" || use == "ref", use == "out" || use == "ref"};
}

IntrinsicInfo parse_row(const Row& row) {
    const std::size_t open = row.signature.find('(');
    IntrinsicInfo info{row.name,
                       row.action,
                       row.ordering,
                       row.scope,
                       row.c_function,
                       row.header,
                       parse_slot(row.signature.substr(0, open))};
    for (std::size_t at = open + 1; at + 1 < row.signature.size();) {
        const std::string_view slot = row.signature.substr(at, row.signature.find_first_of(",)", at) - at);
        if (slot == "...") {
            info.is_variadic = true;
        } else {
            info.operands.push_back(parse_slot(slot));
        }
        at += slot.size() + 2;
    }
    return info;
}

std::string folded(std::string_view name) {
    std::string key;
    for (const unsigned char c : name) {
        key.append(c == '_' ? 0 : 1, static_cast<char>(std::tolower(c)));
    }
    return key;
}

} // namespace

const IntrinsicInfo& intrinsic_info(Intrinsic intrinsic) {
    static const auto table = [] {
        std::vector<IntrinsicInfo> parsed;
        std::ranges::transform(rows, std::back_inserter(parsed), parse_row);
        return parsed;
    }();
    return table[static_cast<std::size_t>(intrinsic)];
}

std::optional<Intrinsic> find_intrinsic(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string, Intrinsic> index;
        for (const Row& row : rows) {
            index.emplace(folded(row.name), static_cast<Intrinsic>(&row - rows));
        }
        return index;
    }();
    const auto found = by_name.find(folded(name));
    return found != by_name.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace cudafy::ir
