#include "compiler/gang_frame.h"

#include "compiler/ir_support.h"
#include "support/error.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

constexpr std::uint64_t most_alignment = 64;

// A phi reads its operand at the end of the block that it comes from.
Instruction& place_of(const Use& use) {
    auto* phi = dyn_cast<PHINode>(use.getUser());
    return phi != nullptr ? *phi->getIncomingBlock(use)->getTerminator() : *cast<Instruction>(use.getUser());
}

bool lives_into(const Instruction& value, const SmallPtrSetImpl<const BasicBlock*>& targets) {
    SmallVector<const BasicBlock*> blocks;
    for (const Use& use : value.uses())
        blocks.push_back(place_of(use).getParent());
    SmallPtrSet<const BasicBlock*, 32> seen{value.getParent()};
    while (!blocks.empty()) {
        const BasicBlock* block = blocks.pop_back_val();
        if (!seen.insert(block).second)
            continue;
        if (targets.contains(block))
            return true;
        blocks.append(pred_begin(block), pred_end(block));
    }
    return false;
}

} // namespace

GangFrame::GangFrame(Function& function, const BasicBlock& setup, ArrayRef<BasicBlock*> resumptions) {
    if (resumptions.empty())
        return;
    // A loop's result is then saved once, after the loop.
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (Loop* loop : loops)
        formLCSSARecursively(*loop, dominators, &loops, nullptr);

    base_ = new FreezeInst(PoisonValue::get(PointerType::get(function.getContext(), 0)));
    for (Instruction* instruction : instructions_of(function))
        if (instruction->isLifetimeStartOrEnd())
            instruction->eraseFromParent();
    const SmallPtrSet<const BasicBlock*, 16> targets(resumptions.begin(), resumptions.end());
    std::vector<Instruction*> kept;
    for (Instruction* instruction : instructions_of(function))
        if (instruction->getParent() != &setup && (isa<AllocaInst>(instruction) || lives_into(*instruction, targets)))
            kept.push_back(instruction);
    for (Instruction* instruction : kept) {
        if (isa<AllocaInst>(instruction))
            move_local(*instruction);
        else
            keep(*instruction);
    }
}

std::uint64_t GangFrame::size() const {
    return alignTo(size_, alignment_);
}

void GangFrame::place_at(Value& address) {
    base_->replaceAllUsesWith(&address);
    base_->deleteValue();
}

std::uint64_t GangFrame::add_slot(std::uint64_t bytes, std::uint64_t alignment) {
    const std::uint64_t offset = alignTo(size_, alignment);
    size_ = offset + bytes;
    alignment_ = std::max(alignment_, alignment);
    return offset;
}

Value* GangFrame::slot_address(std::uint64_t offset, Instruction& before) const {
    Builder builder(&before);
    return builder.CreatePtrAdd(base_, builder.getInt64(offset));
}

void GangFrame::move_local(Instruction& local) {
    const auto& allocation = cast<AllocaInst>(local);
    const std::optional<TypeSize> bytes = allocation.getAllocationSize(local.getDataLayout());
    if (!bytes)
        fail(ErrorKind::Compile, "A local array in device code must have a constant size.");
    const std::uint64_t offset = add_slot(*bytes, allocation.getAlign().value());
    SmallDenseMap<Instruction*, Value*> addresses;
    for (Use& use : make_early_inc_range(local.uses())) {
        Value*& address = addresses[&place_of(use)];
        if (address == nullptr)
            address = slot_address(offset, place_of(use));
        use.set(address);
    }
    local.eraseFromParent();
}

void GangFrame::keep(Instruction& value) {
    Type* type = value.getType();
    const DataLayout& layout = value.getDataLayout();
    const Align alignment = std::min(layout.getABITypeAlign(type), Align(most_alignment));
    const std::uint64_t offset = add_slot(layout.getTypeAllocSize(type), alignment.value());
    SmallDenseMap<Instruction*, Value*> copies;
    for (Use& use : make_early_inc_range(value.uses())) {
        Instruction& place = place_of(use);
        if (place.getParent() == value.getParent())
            continue;
        Value*& copy = copies[&place];
        if (copy == nullptr)
            copy = Builder(&place).CreateAlignedLoad(type, slot_address(offset, place), alignment);
        use.set(copy);
    }
    Instruction& after = **value.getInsertionPointAfterDef();
    Builder(&after).CreateAlignedStore(&value, slot_address(offset, after), alignment);
}

} // namespace cudafy::emulator
