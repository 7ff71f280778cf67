#include "emit/source.h"

#include <algorithm>
#include <unordered_set>

namespace cudafy::emit {

void Source::append(Owner owner, std::string_view text) {
    parts_[owner].ranges.push_back({static_cast<std::uint32_t>(text_.size()), static_cast<std::uint32_t>(text.size())});
    text_ += text;
}

std::vector<TextRange> Source::ranges_for(Owner owner) const {
    std::vector<TextRange> ranges;
    std::unordered_set<Owner> seen{owner};
    for (std::vector<Owner> pending{owner}; !pending.empty();) {
        const auto part = parts_.find(pending.back());
        pending.pop_back();
        if (part != parts_.end()) {
            ranges.insert(ranges.end(), part->second.ranges.begin(), part->second.ranges.end());
            std::ranges::copy_if(part->second.needs, std::back_inserter(pending),
                                 [&](Owner needed) { return seen.insert(needed).second; });
        }
    }
    if (seen.contains(foreign)) {
        return {};
    }
    std::ranges::sort(ranges, {}, &TextRange::offset);
    std::vector<TextRange> joined;
    for (const TextRange& range : ranges) {
        if (!joined.empty() && joined.back().offset + joined.back().length == range.offset) {
            joined.back().length += range.length;
        } else {
            joined.push_back(range);
        }
    }
    return joined;
}

} // namespace cudafy::emit
