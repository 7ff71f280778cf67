#include "compiler/vector/schedule.h"

#include "compiler/ir_support.h"
#include "compiler/synchronisation.h"
#include "compiler/vector/guards.h"
#include "compiler/vector/vectorise.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

using VisitedBlocks = df_iterator_default_set<const BasicBlock*>;

// The blocks from which such an instruction can be reached.
VisitedBlocks leading_to(const Function& entry, function_ref<bool(const Instruction&)> is_wanted) {
    VisitedBlocks blocks;
    for (const BasicBlock& block : entry)
        if (any_of(block, is_wanted))
            for ([[maybe_unused]] const BasicBlock* visited : inverse_depth_first_ext(&block, blocks)) {
            }
    return blocks;
}

} // namespace

Schedule::Schedule(Function& entry, Shapes& shapes) {
    const DominatorTree dominators(entry);
    const LoopInfo loops(dominators);
    order_blocks(entry, dominators, loops);
    for (unsigned number = 1; number < steps_.size(); ++number) {
        const BasicBlock* block = steps_[number].block;
        const DomTreeNode* opener = dominators[block]->getIDom();
        for (const Loop* loop; (loop = loops[opener->getBlock()]) != nullptr && !loop->contains(block);)
            opener = opener->getIDom();
        steps_[*step_of(opener->getBlock())].opens.push_back(number);
    }

    for (bool changed = true; changed;) {
        changed = false;
        for (const auto& [number, step] : enumerate(steps_)) {
            for (const Instruction& instruction : *step.block)
                if (!instruction.getType()->isVoidTy())
                    changed |= shapes.update(instruction, step.merges);
            changed |= propagate(number, shapes);
        }
    }
    refuse_partial_meetings();
}

// A topological order in which each loop is unbroken. Lanes that will meet no more barriers go first,
// since a barrier must not be passed while they still have something to write.
void Schedule::order_blocks(Function& entry, const DominatorTree& dominators, const LoopInfo& loops) {
    const VisitedBlocks live = leading_to(entry, [&](const Instruction& instruction) {
        return instruction.mayHaveSideEffects() || loops.isLoopHeader(instruction.getParent());
    });
    const VisitedBlocks before_barrier = leading_to(entry, is_barrier);
    const auto is_ready = [&](const BasicBlock* block) {
        return live.contains(block) && !numbers_.contains(block) &&
               all_of(predecessors(block), [&](const BasicBlock* from) {
                   return numbers_.contains(from) || dominators.dominates(block, from);
               });
    };
    const auto priority = [&](const BasicBlock* block) {
        return std::pair(!before_barrier.contains(block), dominators[block]->getLevel());
    };

    SmallVector<BasicBlock*> ready{&entry.getEntryBlock()};
    const Loop* open_loop = nullptr;
    while (!ready.empty()) {
        BasicBlock* next = nullptr;
        for (BasicBlock* block : ready)
            if ((open_loop == nullptr || open_loop->contains(block)) &&
                (next == nullptr || priority(block) > priority(next)))
                next = block;
        if (next == nullptr)
            break;
        erase(ready, next);
        numbers_[next] = steps_.size();
        steps_.push_back({.block = next, .loop_depth = loops.getLoopDepth(next)});
        open_loop = loops[next];
        if (open_loop != nullptr && open_loop->getLoopLatch() == next)
            open_loop = open_loop->getParentLoop();
        for (BasicBlock* successor : successors(next))
            if (is_ready(successor) && !is_contained(ready, successor))
                ready.push_back(successor);
    }
    const bool is_simple =
        all_of(loops.getLoopsInPreorder(), [](const Loop* loop) { return loop->isLoopSimplifyForm(); });
    if (steps_.size() < live.size() || !is_simple)
        throw NotVectorisable{"it jumps into the middle of a loop"};
}

std::optional<unsigned> Schedule::step_of(const BasicBlock* block) const {
    const auto found = numbers_.find(block);
    return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

SmallVector<unsigned> Schedule::candidates(unsigned from, ArrayRef<unsigned> targets, bool is_certain) const {
    // A loop's header, the only step that can lie behind, rightly sorts first: its latch ends the loop's steps.
    std::set<unsigned> all = steps_[from].waiting;
    all.insert(targets.begin(), targets.end());
    return {all.begin(), is_certain ? all.upper_bound(*std::ranges::max_element(targets)) : all.end()};
}

bool Schedule::propagate(unsigned from, const Shapes& shapes) {
    const BasicBlock& block = *steps_[from].block;
    SmallVector<unsigned, 2> targets;
    bool all_go_on = !succ_empty(&block);
    for (const BasicBlock* successor : successors(&block)) {
        if (const std::optional<unsigned> target = step_of(successor))
            targets.push_back(*target);
        else
            all_go_on = false;
    }

    bool changed = false;
    for (const unsigned target : targets) {
        changed |= pass_on(from, target, true);
        if (steps_[from].waiting.contains(target))
            changed |= !std::exchange(steps_[target].merges, true);
    }
    if (!all_go_on || any_of(block, is_guard))
        changed |= pass_on(from, {}, false);
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch != nullptr && branch->isConditional() && !shapes.of(branch->getCondition()).is_uniform())
        changed |= pass_on(from, targets, all_go_on);
    return changed;
}

bool Schedule::pass_on(unsigned from, ArrayRef<unsigned> targets, bool is_certain) {
    const SmallVector<unsigned> all = candidates(from, targets, false);
    bool changed = false;
    for (const auto& [position, next] : enumerate(candidates(from, targets, is_certain)))
        for (const unsigned later : drop_begin(all, position + 1))
            changed |= steps_[next].waiting.insert(later).second;
    return changed;
}

// A gang cannot leave some lanes at a barrier or a shuffle while it runs the others up to theirs.
void Schedule::refuse_partial_meetings() const {
    const VisitedBlocks before_warp_operation = leading_to(*steps_.front().block->getParent(), is_warp_operation);
    for (const Step& step : steps_) {
        const bool others_may_join =
            any_of(step.waiting, [&](unsigned other) { return before_warp_operation.contains(steps_[other].block); });
        for (const Instruction& instruction : *step.block) {
            if (is_barrier(instruction) && !step.waiting.empty())
                throw NotVectorisable{"it has a barrier in divergent code"};
            if (others_may_join && is_warp_operation(instruction) && !is_call_to(instruction, symbols::active_mask) &&
                !is_call_to(*instruction.getOperand(0), symbols::active_mask))
                throw NotVectorisable{"it has warp operations in divergent code"};
        }
    }
}

} // namespace cudafy::emulator
