#include "compiler/prepare_entry.h"

#include "compiler/ir_support.h"
#include "compiler/synchronisation.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

// In instructions. A call that stays costs a kernel its vectors, so only much repeated code is worth that.
constexpr std::uint64_t most_repeated = 40'000;
constexpr std::uint64_t always_inlined_size = 500;

} // namespace

Function& add_entry(Function& kernel, KernelInfo& info) {
    llvm::Module& module = *kernel.getParent();
    Builder builder(module.getContext());
    Type* pointer = builder.getPtrTy();
    Function& entry =
        *Function::Create(FunctionType::get(builder.getVoidTy(), {pointer, pointer, pointer, pointer}, false),
                          GlobalValue::ExternalLinkage, entry_symbol, module);
    entry.addFnAttrs(AttrBuilder(module.getContext(), kernel.getAttributes().getFnAttrs()));
    entry.addParamAttr(arguments_parameter, Attribute::NoAlias);
    entry.addParamAttr(arguments_parameter, Attribute::ReadOnly);
    kernel.setLinkage(GlobalValue::InternalLinkage);

    builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", &entry));
    const DataLayout& layout = module.getDataLayout();
    SmallVector<Value*> arguments;
    std::uint64_t offset = 0;
    for (const Argument& parameter : kernel.args()) {
        Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
        const Align natural = layout.getABITypeAlign(type);
        offset = alignTo(offset, parameter.hasByValAttr() ? parameter.getParamAlign().value_or(natural) : natural);
        Value* place = builder.CreatePtrAdd(entry.getArg(arguments_parameter), builder.getInt64(offset));
        if (parameter.hasByValAttr())
            arguments.push_back(place);
        else if (type->isIntegerTy(1))
            arguments.push_back(builder.CreateIsNotNull(builder.CreateLoad(builder.getInt8Ty(), place)));
        else
            arguments.push_back(builder.CreateLoad(type, place));
        offset += layout.getTypeAllocSize(type);
    }
    builder.CreateCall(&kernel, arguments)
        ->setAttributes(kernel.getAttributes().removeFnAttributes(module.getContext()));
    builder.CreateRetVoid();
    info.argument_bytes = offset;
    entry.addDereferenceableParamAttr(arguments_parameter, offset);
    return entry;
}

void choose_inlining(Function& entry, bool is_translated) {
    llvm::Module& module = *entry.getParent();
    // __restrict__ would let a value be carried across a barrier, past another thread's write. The translator
    // knows that, and is held to its word, so that its mistakes show here as they would on a GPU.
    const Synchronisation uses = synchronisation_of(module);
    const bool keeps_restrict = is_translated || (!uses.barriers && !uses.warp_operations && !uses.fences);

    CallGraph calls(module);
    DenseMap<const Function*, std::uint64_t> inlined_size;
    for (auto component = scc_begin(&calls); !component.isAtEnd(); ++component) {
        for (const CallGraphNode* node : *component) {
            Function* function = node->getFunction();
            if (function == nullptr || function->isDeclaration())
                continue;
            std::uint64_t size = function->getInstructionCount();
            for (const auto& [call, callee] : *node)
                size += inlined_size.lookup(callee->getFunction());
            const std::uint64_t repeated = size * (std::max(function->getNumUses(), 1U) - 1);
            const bool is_inlined = !component.hasCycle() && (size < always_inlined_size || repeated < most_repeated);
            inlined_size[function] = is_inlined ? size : 0;

            function->removeFnAttr(Attribute::OptimizeNone);
            function->removeFnAttr(is_inlined ? Attribute::NoInline : Attribute::AlwaysInline);
            function->addFnAttr(is_inlined ? Attribute::AlwaysInline : Attribute::NoInline);
            if (!keeps_restrict && function != &entry)
                for (Argument& parameter : function->args())
                    parameter.removeAttr(Attribute::NoAlias);
        }
    }
}

} // namespace cudafy::emulator
