// Which elements a `For` is sure to write, if no check fails.
#pragma once

#include "analysis/ranges.h"

namespace cudafy::ir {

class Coverage {
public:
    Coverage(const Function& kernel, Ranges& ranges);

    // How many there must be for the rest to hold. It comes from bounds of the indices, which the host confirms by
    // this.
    Formula iterations() const { return iterations_; }
    // The condition that it writes every byte of at least so many neighbouring elements.
    Formula writes_a_run(const Variable* array, Formula length);

private:
    // An offset takes `count` values that are `stride` apart.
    struct Dimension {
        Formula stride;
        Formula count;

        auto operator<=>(const Dimension&) const = default;
    };

    Formula writes_a_run(const Access& first, Formula length);
    bool is_always_written(const Access& like, const Polynomial& offset) const;
    bool always_passes(const std::set<const Block*>& blocks, const Block* header) const;
    Formula count_rounds(const Block* header);
    Formula leaves_no_gap(std::vector<Dimension> dimensions, std::int64_t neighbours, Formula length);

    const Function& kernel_;
    Ranges& ranges_;
    LaunchMaths& maths_;
    // Where an iteration starts, and its indices with their counts.
    const Block* start_ = nullptr;
    std::vector<std::pair<Polynomial, Formula>> indices_;
    Formula iterations_ = never;
};

} // namespace cudafy::ir
