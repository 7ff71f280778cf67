// Finds the names or errors of an outline that lie among some of its tokens.
#pragma once

#include "handwritten/declarations.h"

#include <map>

namespace cudafy::handwritten {

template <typename Item>
class PlaceIndex {
public:
    explicit PlaceIndex(const std::vector<Item>& items) {
        for (const Item& item : items) {
            items_.emplace(std::pair(item.range.file, item.range.begin), &item);
        }
    }

    std::vector<const Item*> within(Tokens tokens) const {
        std::vector<const Item*> found;
        if (tokens.empty() || tokens.front().range.file != tokens.back().range.file) {
            return found;
        }
        const std::uint32_t file = tokens.front().range.file;
        const std::pair last(file, tokens.back().range.end);
        for (auto i = items_.lower_bound({file, tokens.front().range.begin}); i != items_.end() && i->first < last;
             ++i) {
            found.push_back(i->second);
        }
        return found;
    }

private:
    std::multimap<std::pair<std::uint32_t, std::uint32_t>, const Item*> items_;
};

} // namespace cudafy::handwritten
