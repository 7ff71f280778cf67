#include "analysis/liveness.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

// Calls `use` for each variable that the block reads before it assigns it, and `assign` for each assignment.
template <typename Use, typename Assign>
void scan(const Block& block, std::vector<const Block*>& assigned_in, Use use, Assign assign) {
    const auto read = [&](const Expr* tree) {
        for_each_node(*tree, [&](const Expr& node) {
            if (node.names_variable() && assigned_in[node.variable->id] != &block) {
                use(node.variable->id);
            }
        });
    };
    for (const Statement& statement : block.statements) {
        for_each_tree_of(statement, read);
        if (statement.assigns()) {
            assigned_in[statement.variable->id] = &block;
            assign(statement.variable->id);
        }
    }
    if (block.exit.value) {
        read(block.exit.value);
    }
}

} // namespace

Liveness::Liveness(const Function& function) : bits_(function.variables.size(), -1) {
    std::vector<const Block*> assigned_in(bits_.size());
    std::vector<std::pair<std::uint32_t, std::uint32_t>> uses;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> assignments;
    std::int32_t count = 0;
    for (const Block* block : function.blocks) {
        scan(
            *block, assigned_in,
            [&](std::uint32_t variable) {
                if (bits_[variable] < 0) {
                    bits_[variable] = count++;
                }
                uses.emplace_back(block->id, variable);
            },
            [&](std::uint32_t variable) { assignments.emplace_back(block->id, variable); });
    }
    words_ = (static_cast<std::size_t>(count) + 63) / 64;
    const auto to_sets = [&](const auto& pairs) {
        std::vector<std::uint64_t> sets(words_ * function.blocks.size());
        for (const auto& [block, variable] : pairs) {
            if (const std::int32_t bit = bits_[variable]; bit >= 0) {
                sets[block * words_ + bit / 64] |= std::uint64_t{1} << bit % 64;
            }
        }
        return sets;
    };
    live_before_ = to_sets(uses);
    const std::vector<std::uint64_t> killed = to_sets(assignments);
    live_after_.resize(live_before_.size());
    for (bool changed = true; changed;) {
        changed = false;
        for (std::size_t id = function.blocks.size(); id-- > 0;) {
            for (const Block* target : function.blocks[id]->exit.targets) {
                for (std::size_t word = 0, at = id * words_; word < words_; ++word, ++at) {
                    live_after_[at] |= live_before_[target->id * words_ + word];
                    const std::uint64_t added = live_after_[at] & ~killed[at] & ~live_before_[at];
                    live_before_[at] |= added;
                    changed |= added != 0;
                }
            }
            const Block* handler = function.blocks[id]->handler;
            for (std::size_t word = 0, at = id * words_; handler && word < words_; ++word, ++at) {
                const std::uint64_t added = live_before_[handler->id * words_ + word] & ~live_before_[at];
                live_before_[at] |= added;
                changed |= added != 0;
            }
        }
    }
}

bool Liveness::is_live_in_handler(const Block* block, const Variable* variable) const {
    const std::int32_t bit = bits_[variable->id];
    return block->handler && bit >= 0 && (live_before_[block->handler->id * words_ + bit / 64] >> bit % 64 & 1) != 0;
}

bool Liveness::is_live_after(const Block* block, const Variable* variable) const {
    const std::int32_t bit = bits_[variable->id];
    return bit >= 0 && (live_after_[block->id * words_ + bit / 64] >> bit % 64 & 1) != 0;
}

bool Liveness::is_live_before(const Block* block, std::size_t statement, const Variable* variable) const {
    for (const Statement& later : std::span(block->statements).subspan(statement)) {
        if ((later.value && mentions(*later.value, variable)) ||
            (later.address && mentions(*later.address, variable))) {
            return true;
        }
        if (later.assigns() && later.variable == variable) {
            return false;
        }
    }
    return (block->exit.value && mentions(*block->exit.value, variable)) || is_live_after(block, variable);
}

std::vector<std::uint32_t> count_assignments(const Function& function) {
    std::vector<std::uint32_t> counts(function.variables.size());
    for (const Variable* parameter : function.parameters) {
        counts[parameter->id] = 1;
    }
    for (const Block* block : function.blocks) {
        for (const Statement& statement : block->statements) {
            if (statement.assigns()) {
                ++counts[statement.variable->id];
            }
        }
    }
    return counts;
}

std::vector<Variable*> carried_variables(std::span<Block* const> loop, const Liveness& liveness) {
    std::vector<Variable*> carried;
    for (const Block* block : loop) {
        for (const Statement& statement : block->statements) {
            if (statement.assigns() && liveness.is_live_before(loop.front(), 0, statement.variable) &&
                std::ranges::count(carried, statement.variable) == 0) {
                carried.push_back(statement.variable);
            }
        }
    }
    return carried;
}

std::vector<const Variable*> private_variables(const Function& function, std::span<Block* const> blocks) {
    const Liveness liveness(function);
    std::vector<const Block*> edges{blocks.front()};
    std::vector<bool> is_assigned(function.variables.size());
    for (const Block* block : blocks) {
        std::ranges::copy_if(block->exit.targets, std::back_inserter(edges),
                             [&](const Block* target) { return std::ranges::count(blocks, target) == 0; });
        for (const Statement& statement : block->statements) {
            if (statement.assigns()) {
                is_assigned[statement.variable->id] = true;
            }
        }
    }
    std::vector<const Variable*> found;
    std::ranges::copy_if(function.variables, std::back_inserter(found), [&](const Variable* variable) {
        return is_assigned[variable->id] && !variable->is_in_memory &&
               std::ranges::none_of(edges,
                                    [&](const Block* edge) { return liveness.is_live_before(edge, 0, variable); });
    });
    return found;
}

} // namespace cudafy::ir
