#include "compiler/synchronisation.h"

#include "compiler/ir_support.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

using Blocks = SmallPtrSet<const BasicBlock*, 16>;

bool ends_in_fault(const BasicBlock* block) {
    return isa<UnreachableInst>(block->getTerminator());
}

bool only_faults_leave(const Blocks& cycle) {
    return all_of(cycle, [&](const BasicBlock* block) {
        return all_of(successors(block), [&](const BasicBlock* to) { return cycle.contains(to) || ends_in_fault(to); });
    });
}

// Whether a branch in the cycle may depend on what other threads write meanwhile.
bool is_steered_by_others(const Blocks& cycle) {
    const bool has_fence = any_of(cycle, [](const BasicBlock* block) { return any_of(*block, IsaPred<FenceInst>); });
    SmallVector<const Instruction*> dependent;
    for (const BasicBlock* block : cycle)
        for (const Instruction& instruction : *block)
            if (instruction.isAtomic() || instruction.isVolatile() || calls_device_code(instruction) ||
                (has_fence && isa<LoadInst>(instruction)))
                dependent.push_back(&instruction);
    // What follows the wait may be sure to fail.
    if (!dependent.empty() && only_faults_leave(cycle))
        return true;

    SmallPtrSet<const Instruction*, 32> seen;
    while (!dependent.empty()) {
        const Instruction* instruction = dependent.pop_back_val();
        if (instruction->isTerminator())
            return true;
        for (const User* user : instruction->users()) {
            const auto* next = cast<Instruction>(user);
            // A check that ends the thread is no way to wait.
            const bool is_check = next->isTerminator() && any_of(successors(next), ends_in_fault);
            if (cycle.contains(next->getParent()) && !is_check && seen.insert(next).second)
                dependent.push_back(next);
        }
    }
    return false;
}

} // namespace

bool is_barrier(const Instruction& instruction) {
    return is_call_to(instruction, symbols::barrier) || is_call_to(instruction, symbols::barrier_count);
}

bool is_warp_operation(const Instruction& instruction) {
    return any_of(std::array{symbols::ballot, symbols::shuffle, symbols::match, symbols::active_mask},
                  [&](const char* name) { return is_call_to(instruction, name); });
}

bool calls_device_code(const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    return call != nullptr && (call->getCalledFunction() == nullptr || !call->getCalledFunction()->isDeclaration());
}

Synchronisation synchronisation_of(llvm::Module& module) {
    Synchronisation uses;
    for (const Function& function : module) {
        for (const Instruction& instruction : instructions(function)) {
            uses.barriers |= is_barrier(instruction);
            uses.warp_operations |= is_warp_operation(instruction);
            uses.fences |= isa<FenceInst>(instruction);
            uses.volatile_accesses |= instruction.isVolatile();
            uses.calls |= calls_device_code(instruction);
        }
    }
    uses.shared_memory = any_of(module.globals(), [](const GlobalVariable& global) {
        return global.hasAttribute(shared_attribute) && global.isConstantUsed();
    });
    return uses;
}

std::vector<Instruction*> find_spins(Function& function) {
    Blocks spinning;
    for (auto component = scc_begin(&function); !component.isAtEnd(); ++component)
        if (const Blocks cycle(component->begin(), component->end());
            component.hasCycle() && is_steered_by_others(cycle))
            spinning.insert(cycle.begin(), cycle.end());

    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
    FindFunctionBackedges(function, back_edges);
    std::vector<Instruction*> branches;
    for (BasicBlock& block : function)
        if (spinning.contains(&block) && is_contained(make_first_range(back_edges), &block))
            branches.push_back(block.getTerminator());
    return branches;
}

} // namespace cudafy::emulator
