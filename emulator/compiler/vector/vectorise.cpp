#include "compiler/vector/vectorise.h"

#include "compiler/ir_support.h"
#include "compiler/vector/emit_gang.h"
#include "compiler/vector/guards.h"
#include "compiler/vector/interleave_locals.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

constexpr unsigned most_instructions = 20'000;
// Compiling masks takes more than linear time, and lanes that disagree would go through all the branches anyway.
constexpr std::size_t most_blocks = 300;
constexpr std::uint64_t most_local_bytes = 64 << 10;

bool fits_a_lane(const Type& type) {
    return type.isVoidTy() || type.isPointerTy() || type.isFloatTy() || type.isDoubleTy() ||
           (type.isIntegerTy() && type.getIntegerBitWidth() <= 128);
}

// These give a value and a flag, which only extractvalue may use.
bool gives_pair(const Value& value) {
    return isa<WithOverflowInst, AtomicCmpXchgInst>(value) && all_of(value.users(), IsaPred<ExtractValueInst>);
}

void refuse_unsupported(Function& entry) {
    if (entry.getInstructionCount() > most_instructions || local_bytes(entry) > most_local_bytes)
        throw NotVectorisable{"it is too large"};
    for (const Instruction& instruction : instructions(entry)) {
        // Lanes would take turns with each line, and scalar code would print them in another order.
        if (is_call_to(instruction, symbols::print))
            throw NotVectorisable{"it prints"};
        const auto* local = dyn_cast<AllocaInst>(&instruction);
        const auto* store = dyn_cast<StoreInst>(&instruction);
        const Type& type = *(store != nullptr ? store->getValueOperand() : &instruction)->getType();
        if ((!fits_a_lane(type) && !gives_pair(instruction)) || (local != nullptr && !local->isStaticAlloca()))
            throw NotVectorisable{"it has values that do not fit a lane"};
    }
}

} // namespace

void vectorise(Function& entry, const Variant& variant, const Target& target, unsigned width) {
    refuse_unsupported(entry);
    make_guards(entry);
    interleave_locals(entry, width);
    target.run_passes(*entry.getParent(), "function(dce,simplifycfg,lower-switch,loop-simplify,lcssa)");
    if (entry.size() > most_blocks)
        throw NotVectorisable{"it has too many branches"};
    split_at_guards(entry);
    Shapes shapes(width, variant.huge_arrays);
    const Schedule schedule(entry, shapes);
    emit_gang(entry, schedule, shapes, target, width);
    entry.addFnAttr("min-legal-vector-width", std::to_string(8 * target.vector_bytes()));
}

} // namespace cudafy::emulator
