#include "analysis/coverage.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

constexpr std::size_t most_dimensions = 3;
constexpr std::size_t most_stores = 32;

bool has_padding(const Type& type) {
    std::uint64_t bytes = 0;
    for (const Field& field : type.fields) {
        bytes += has_padding(*field.type) ? 0 : field.size();
    }
    return type.is_struct() && (type.has_overlap || bytes != type.size);
}

bool stores_an_element(const Access& access, const Variable* array) {
    return access.pointer.variable == array && access.writes && !access.atomic && !access.escapes &&
           !access.pointer.is_inside_element;
}

bool faults(const Block* block) {
    return block->exit.kind == ExitKind::Fault;
}

} // namespace

Coverage::Coverage(const Function& kernel, Ranges& ranges) : kernel_(kernel), ranges_(ranges), maths_(ranges.maths) {
    std::vector<std::pair<const Block*, const Expr*>> starts;
    for (const Block* block : kernel.blocks) {
        for (const Statement& statement : block->statements) {
            if (statement.value->is(Intrinsic::EnterRound)) {
                starts.emplace_back(block, statement.value);
            }
        }
    }
    if (starts.size() != 1 || ranges.loops.innermost(starts[0].first)) {
        return;
    }
    const auto [block, entry] = starts[0];
    // Any other rank stands for indices that the operands do not simply list.
    if (!entry->operands[0]->is_constant() || entry->operands[0]->bits > 2) {
        return;
    }
    start_ = block;
    iterations_ = maths_.constant(1);
    for (const Expr* operand : entry->operands.subspan(1, entry->operands[0]->bits)) {
        const Polynomial& index = ranges.value_of(*operand).integer.value;
        const Context* context = ranges.context_of(*entry);
        indices_.emplace_back(
            index, maths_.add(maths_.add(ranges.bounds.most(index, context), ranges.bounds.most(-index, context)), 1));
        iterations_ = maths_.multiply(iterations_, indices_.back().second);
    }
}

Formula Coverage::writes_a_run(const Variable* array, Formula length) {
    Formula proof = never;
    std::size_t stores = 0;
    for (const Access& access : ranges_.accesses) {
        if (start_ && stores_an_element(access, array) && ++stores <= most_stores &&
            !is_always_written(access, access.pointer.offset.value - 1)) {
            proof = maths_.either(proof, writes_a_run(access, length));
        }
    }
    return has_padding(*array->type->element) ? never : proof;
}

Formula Coverage::writes_a_run(const Access& first, Formula length) {
    Polynomial rest = first.pointer.offset.value;
    std::int64_t neighbours = 0;
    while (is_always_written(first, rest + neighbours)) {
        ++neighbours;
    }
    std::vector<Dimension> dimensions;
    const auto take_out = [&](const Polynomial& index, Formula count) {
        const Polynomial stride = rest.coefficient_of(index.top());
        rest = rest - stride * index;
        dimensions.push_back({maths_.greatest(stride.formula(maths_), (-stride).formula(maths_)), count});
    };
    for (const Block* header = ranges_.loops.innermost(first.block); header; header = ranges_.loops.outer(header)) {
        if (!always_passes({header}, ranges_.loops.outer(header))) {
            return never;
        }
        take_out(Polynomial(ranges_.round_of(header)), count_rounds(header));
    }
    for (const auto& [index, count] : indices_) {
        take_out(index, count);
    }
    return neighbours > 0 && rest.is_uniform() && dimensions.size() <= most_dimensions
               ? leaves_no_gap(dimensions, neighbours, length)
               : never;
}

// In each round of the loop that `like` is in.
bool Coverage::is_always_written(const Access& like, const Polynomial& offset) const {
    const Block* header = ranges_.loops.innermost(like.block);
    std::set<const Block*> blocks;
    for (const Access& access : ranges_.accesses) {
        if (stores_an_element(access, like.pointer.variable) && access.pointer.offset.value == offset &&
            ranges_.loops.innermost(access.block) == header) {
            blocks.insert(access.block);
        }
    }
    return !offset.is_lost() && !blocks.empty() && always_passes(blocks, header);
}

// Whether each round of the loop, or else each iteration, comes to one of the blocks.
bool Coverage::always_passes(const std::set<const Block*>& blocks, const Block* header) const {
    std::vector<const Block*> pending{start_};
    if (header) {
        pending = {header->exit.targets[ranges_.loops.contains(header, header->exit.targets[0]) ? 0 : 1]};
    }
    std::set<const Block*> seen = blocks;
    while (!pending.empty()) {
        const Block* block = pending.back();
        pending.pop_back();
        if (!faults(block) && seen.insert(block).second) {
            if (block == header || block->exit.kind == ExitKind::Return) {
                return false;
            }
            pending.insert(pending.end(), block->exit.targets.begin(), block->exit.targets.end());
        }
    }
    return true;
}

// Unknown unless all threads have the same number, and at least one.
Formula Coverage::count_rounds(const Block* header) {
    const auto is_inside = [&](const Block* block) { return ranges_.loops.contains(header, block); };
    for (const Block* block : ranges_.loops.blocks(kernel_, header)) {
        const auto ways_out = std::ranges::count_if(
            block->exit.targets, [&](const Block* target) { return !is_inside(target) && !faults(target); });
        if (ways_out != (block == header ? 1 : 0) || header->exit.kind != ExitKind::Branch) {
            return never;
        }
    }
    const auto [room, test] =
        room_of(*ranges_.value_of(*header->exit.value).condition, is_inside(header->exit.targets[0]));
    const Symbol round = ranges_.round_of(header);
    if (!room.without(round).is_uniform()) {
        return never;
    }
    const Context* context = ranges_.context_after(header);
    const Formula at_first = room.without(round).formula(maths_);
    const Formula is_exact =
        maths_.both(ranges_.integers.is_exact(test->left, context), ranges_.integers.is_exact(test->right, context));
    return maths_.when(maths_.both(is_exact, maths_.at_least(at_first, 0)),
                       maths_.add(maths_.divide(at_first, (-room.coefficient_of(round)).formula(maths_)), 1));
}

// Each stride must be within the run that the lesser ones have made. Only a launch tells which those are.
Formula Coverage::leaves_no_gap(std::vector<Dimension> dimensions, std::int64_t neighbours, Formula length) {
    Formula proof = never;
    std::ranges::sort(dimensions);
    do {
        Formula run = maths_.constant(neighbours);
        Formula is_dense = always;
        const auto is_within_run = [&](Formula value) {
            return maths_.at_most(maths_.add(value, maths_.negate(run)), 0);
        };
        for (const auto& [stride, count] : dimensions) {
            is_dense = maths_.both(is_dense, maths_.either(is_within_run(stride), maths_.at_most(count, 1)));
            run = maths_.add(run, maths_.multiply(stride, maths_.add(count, -1)));
        }
        proof = maths_.either(proof, maths_.both(is_dense, is_within_run(length)));
    } while (std::ranges::next_permutation(dimensions).found);
    return proof;
}

} // namespace cudafy::ir
