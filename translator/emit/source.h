// CUDA C in parts that know which others they need, so that a kernel can be compiled without the rest.
#pragma once

#include "manifest/manifest.h"

#include <string_view>
#include <unordered_map>

namespace cudafy::emit {

class Source {
public:
    // A function, global, type or prelude file, by its address.
    using Owner = const void*;

    // Owns the text that no translated code needs. Foreign CUDA C may need anything.
    static constexpr Owner foreign = nullptr;

    void append(Owner owner, std::string_view text);
    void require(Owner owner, Owner needed) { parts_[owner].needs.push_back(needed); }

    // The text of the owner and of all that it needs, in order. Empty if that is foreign.
    std::vector<TextRange> ranges_for(Owner owner) const;
    std::string take_text() { return std::move(text_); }

private:
    struct Part {
        std::vector<TextRange> ranges;
        std::vector<Owner> needs;
    };

    std::string text_;
    std::unordered_map<Owner, Part> parts_;
};

} // namespace cudafy::emit
