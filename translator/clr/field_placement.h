// Where .NET's runtime puts the fields of a struct on a 64-bit machine.
#pragma once

#include "ir/type.h"
#include "metadata/rows.h"

namespace cudafy::clr {

struct PlacementRules {
    metadata::TypeLayout layout = metadata::TypeLayout::Sequential;
    metadata::ClassLayout given;
    // For each field, the alignment that .NET asks for where that is more than its IR type can promise; else 0.
    std::vector<std::uint32_t> alignments;
};

// Sets the offsets of the type's fields (an explicit layout's are given), and its size and alignment.
// The fields keep their order.
void place_fields(ir::Type& type, const PlacementRules& rules);

} // namespace cudafy::clr
