#include "optimise/divergence.h"

#include "analysis/independence.h"
#include "ir/effects.h"
#include "ir/flow.h"
#include "optimise/interior.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// In order, and without `end` or what only it leads to.
std::vector<Block*> reached_from(const Function& function, std::vector<Block*> starts, const Block* end) {
    std::vector<bool> seen(function.blocks.size());
    while (!starts.empty()) {
        const Block* block = starts.back();
        starts.pop_back();
        if (block != end && !seen[block->id]) {
            seen[block->id] = true;
            starts.insert(starts.end(), block->exit.targets.begin(), block->exit.targets.end());
        }
    }
    std::vector<Block*> blocks;
    std::ranges::copy_if(function.blocks, std::back_inserter(blocks),
                         [&](const Block* block) { return seen[block->id]; });
    return blocks;
}

bool is_short(std::span<Block* const> blocks) {
    return std::ranges::none_of(blocks, [](const Block* block) { return has_barrier(block) || goes_back(block); });
}

bool returns(const Block* block) {
    return block->exit.kind == ExitKind::Return;
}

std::size_t statements_in(std::span<Block* const> blocks) {
    std::size_t size = 0;
    for (const Block* block : blocks) {
        size += only_ends(block) ? 0 : 1 + block->statements.size();
    }
    return size;
}

} // namespace

Divergence::Divergence(const Function& function, Axes merged)
    : function_(function), merged_(merged), variables_(function.variables.size()), thinned_(function.blocks.size()) {
    for (const Variable* variable : function.variables) {
        widen(variable, variable->is_in_memory ? merged : 0);
    }
    while (std::exchange(changed_, false)) {
        together_.assign(function.blocks.size(), false);
        for (std::vector<const Block*> pending{function.blocks.front()}; !pending.empty();) {
            const Block* block = pending.back();
            pending.pop_back();
            if (!block || together_[block->id]) {
                continue;
            }
            together_[block->id] = true;
            visit(block);
            const Parting* parting = parting_at(block);
            for (const Block* next : parting ? std::vector{parting->meeting} : block->exit.targets) {
                pending.push_back(next);
                if (next && !thinned_[next->id] && (thinned_[block->id] || (parting && parting->ends_lanes))) {
                    thinned_[next->id] = changed_ = true;
                }
            }
        }
    }
    is_possible_ = std::ranges::none_of(
        partings_, [](const auto& entry) { return std::ranges::any_of(entry.second.blocks, has_barrier); });
}

void Divergence::widen(const Variable* variable, Axes axes) {
    changed_ |= (axes & ~variables_[variable->id]) != 0;
    variables_[variable->id] |= axes;
}

Axes Divergence::axes_of(const Expr& expr) const {
    Axes axes = 0;
    for_each_node(expr, [&](const Expr& node) {
        axes |= node.names_variable()       ? axes_of(node.variable)
                : node.is(Intrinsic::WorkX) ? 1
                : node.is(Intrinsic::WorkY) ? 2
                                            : 0;
        const bool is_for_all = node.is(Intrinsic::SyncThreads) || node.is(Intrinsic::AssumeAligned);
        axes |= (own_effects(node) & ~effect::reads) != 0 && !is_for_all ? merged_ : 0;
    });
    return axes & merged_;
}

Axes Divergence::axes_of(const Statement& statement) const {
    return statement.assigns() ? axes_of(statement.variable) : statement.address ? merged_ : axes_of(*statement.value);
}

const Parting* Divergence::parting_at(const Block* block) const {
    const auto found = partings_.find(block);
    return found != partings_.end() ? &found->second : nullptr;
}

void Divergence::visit(const Block* block) {
    for (const Statement& statement : block->statements) {
        if (statement.assigns()) {
            widen(statement.variable, axes_of(*statement.value));
        }
    }
    if (!block->exit.value || axes_of(*block->exit.value) == 0 || partings_.contains(block)) {
        return;
    }
    Parting& parting = partings_[block] = plan_parting(block);
    parting.ends_lanes = std::ranges::any_of(parting.blocks, returns);
    for (const Block* apart : parting.blocks) {
        for (const Statement& statement : apart->statements) {
            if (statement.assigns()) {
                widen(statement.variable, merged_);
            }
        }
    }
}

Parting Divergence::plan_parting(const Block* block) const {
    const std::vector<Block*>& targets = block->exit.targets;
    std::optional<Parting> exit;
    for (std::size_t way = 0; block->exit.kind == ExitKind::Branch && way < 2; ++way) {
        const std::vector<Block*> tail = reached_from(function_, {targets[way]}, nullptr);
        if (is_short(tail) && (!exit || statements_in(tail) < statements_in(exit->blocks))) {
            exit = {tail, targets[1 - way], true};
        }
    }
    if (exit && statements_in(exit->blocks) == 0) {
        return *exit;
    }
    // They meet at the first block that all pass, but for those that only end.
    Parting apart{reached_from(function_, targets, nullptr)};
    for (Block* meeting : std::vector(apart.blocks)) {
        const std::vector<Block*> between =
            meeting->id > block->id && !only_ends(meeting) ? reached_from(function_, targets, meeting) : apart.blocks;
        if (between.size() < apart.blocks.size() &&
            std::ranges::none_of(between, [](const Block* inside) { return returns(inside) && !only_ends(inside); })) {
            apart = {between, meeting};
            break;
        }
    }
    // A loop that the lanes leave at different times gains nothing from running them together.
    const bool is_own_loop = std::ranges::count(apart.blocks, block) != 0;
    return exit && !is_own_loop && !(apart.meeting && is_short(apart.blocks)) ? *exit : apart;
}

} // namespace cudafy::passes
