#include "toolchain/ptx_index.h"

#include "toolchain/ptx_words.h"

#include <unordered_set>

namespace cudafy {
namespace {

bool is_name(std::string_view word) {
    return std::isalpha(static_cast<unsigned char>(word[0])) != 0 || word[0] == '_' || word[0] == '$';
}

// Passes over one item, and gives the name that it declares, if any.
std::string_view read_item(PtxWords& words) {
    std::string_view word = words.next();
    if (word == ".version" || word == ".target" || word == ".address_size" || word == ".file") {
        words.skip_line();
        return {};
    }
    std::string_view name;
    bool has_initialiser = false;
    for (int depth = 0; !word.empty(); word = words.next()) {
        if (word == "{" || word == "(")
            ++depth;
        else if (word == "}" || word == ")")
            --depth;
        if (depth > 0)
            continue;
        if (word == ";" || (word == "}" && !has_initialiser))
            break;
        has_initialiser |= word == "=";
        if (name.empty() && is_name(word))
            name = word;
    }
    return name;
}

} // namespace

bool PtxIndex::can_cut(std::string_view ptx) {
    return ptx.find(".debug_info") == std::string_view::npos;
}

PtxIndex::PtxIndex(std::string_view ptx) {
    for (PtxWords words(ptx); !words.peek().empty();) {
        const auto start = static_cast<std::size_t>(words.peek().data() - ptx.data());
        by_name_[read_item(words)].push_back(items_.size());
        items_.push_back(ptx.substr(start, words.position() - start));
    }
}

std::string PtxIndex::cut(const std::vector<std::string_view>& symbols) const {
    std::unordered_set<std::string_view> reached;
    std::vector<std::size_t> kept;
    const auto reach = [&](std::string_view name) {
        if (const auto found = by_name_.find(name); found != by_name_.end() && reached.insert(name).second)
            kept.insert(kept.end(), found->second.begin(), found->second.end());
    };
    reach("");
    std::ranges::for_each(symbols, reach);
    for (std::size_t done = 0; done < kept.size();) {
        PtxWords words(items_[kept[done++]]);
        for (std::string_view word = words.next(); !word.empty(); word = words.next())
            if (is_name(word))
                reach(word);
    }
    std::ranges::sort(kept);
    std::string text;
    for (const std::size_t item : kept)
        text.append(items_[item]).append(items_[item].ends_with('\n') ? "" : "\n");
    return text;
}

} // namespace cudafy
