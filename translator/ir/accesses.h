// Which memory a function touches, in terms that mean something to its callers. analysis/points_to.h finds it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace cudafy::ir {

// A region of memory, numbered within one function: those below, then its variables.
using Place = std::uint32_t;

namespace place {
// Where a pointer leads that could not be followed.
inline constexpr Place unknown = 0;
inline constexpr Place shared = 1;
inline constexpr Place statics = 2;
// The fields that the analysis was asked to watch, in any object.
inline constexpr Place watched = 3;
// What the pointers in a parameter point to.
constexpr Place target_of(std::size_t parameter) {
    return static_cast<Place>(4 + 2 * parameter);
}
// All that pointers in that memory lead to.
constexpr Place beyond(std::size_t parameter) {
    return target_of(parameter) + 1;
}
} // namespace place

class Places {
public:
    Places() = default;
    explicit Places(Place only) : sorted_{only} {}

    auto begin() const { return sorted_.begin(); }
    auto end() const { return sorted_.end(); }
    bool empty() const { return sorted_.empty(); }
    bool contains(Place place) const { return std::binary_search(begin(), end(), place); }
    bool is_only(Place place) const { return sorted_.size() == 1 && sorted_[0] == place; }
    bool operator==(const Places&) const = default;

    // These tell whether the set grew.
    bool add(Place place) {
        const auto at = std::lower_bound(begin(), end(), place);
        const bool is_new = at == end() || *at != place;
        if (is_new) {
            sorted_.insert(at, place);
        }
        return is_new;
    }
    bool add(const Places& others) {
        bool grew = false;
        for (const Place place : others) {
            grew |= add(place);
        }
        return grew;
    }

private:
    std::vector<Place> sorted_;
};

// With those of all that the function calls, and without its own variables.
struct Accesses {
    Places read;
    // May be written, or is accessed as if other threads wrote it.
    Places written;
    // Is surely meant to be written.
    Places stored_to;
    // A pointer to it was put where it cannot be followed, so it counts as read and written.
    Places lost;
    // A pointer to it was stored in memory that is not the function's own.
    Places kept;
    // What the result may point to.
    Places returned;
    // Threads may talk through memory.
    bool synchronizes = false;
    // It makes a pointer of a number.
    bool makes_pointers = false;
    bool has_foreign_code = false;

    bool operator==(const Accesses&) const = default;
};

} // namespace cudafy::ir
