#include "analysis/frames.h"

#include <unordered_set>

namespace cudafy::ir {

std::uint64_t frame_bytes(const Function& function) {
    constexpr std::uint32_t largest_in_registers = 64;
    std::unordered_set<const Variable*> seen;
    std::uint64_t bytes = 0;
    for_each_node(function, [&](const Expr& node) {
        if (node.names_variable() && (node.op == Op::AddressOf || node.type->size > largest_in_registers) &&
            seen.insert(node.variable).second) {
            bytes += std::uint64_t{std::max(node.variable->count, 1U)} * node.variable->type->size;
        }
    });
    return bytes;
}

} // namespace cudafy::ir
