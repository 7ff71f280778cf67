#include "clang/libdevice.h"

#include "support/embedded_file.h"
#include "toolchain/compiler.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

using namespace llvm;

namespace cudafy {

std::span<const EmbeddedFile> libdevice_files();

namespace {

std::unique_ptr<Module> open_library(const Module& module) {
    if (libdevice_files().empty())
        throw UnusableCompiler(
            "This copy of Cudafy was built without libdevice, so its Clang cannot compile for a GPU.");
    std::unique_ptr<Module> library =
        cantFail(getLazyBitcodeModule({libdevice_files().front().content, "libdevice"}, module.getContext()));
    library->setTargetTriple(module.getTargetTriple());
    library->setDataLayout(module.getDataLayout());
    return library;
}

// sinf is __nv_sinf, __fadd_rz is __nv_fadd_rz, and __sinf is __nv_fast_sinf.
const Function* counterpart(const Function& ours, const Module& library, bool is_fast) {
    const std::string signature = demangle(ours.getName());
    StringRef name = StringRef(signature).split('(').first;
    const bool is_intrinsic = name.consume_front("__");
    // LLVM's types do not tell their unsigned overloads from the signed ones.
    if (name == "min" || name == "max")
        return nullptr;
    const Function* found = is_intrinsic || is_fast ? library.getFunction("__nv_fast_" + name.str()) : nullptr;
    found = found ? found : library.getFunction("__nv_" + name.str());
    return found && found->getFunctionType() == ours.getFunctionType() ? found : nullptr;
}

void approximate_divisions(Function& function) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
        if (Type* type = instruction.getType(); instruction.getOpcode() == Instruction::FDiv && type->isFloatTy()) {
            instruction.replaceAllUsesWith(
                IRBuilder<>(&instruction)
                    .CreateCall(function.getParent()->getOrInsertFunction("__nv_fast_fdividef", type, type, type),
                                {instruction.getOperand(0), instruction.getOperand(1)}));
            instruction.eraseFromParent();
        }
    }
}

// The library asks how it is being compiled. LLVM's own answers would make square roots approximate.
void answer_questions(Module& module, MathsOptions options) {
    Function* ask = module.getFunction("__nvvm_reflect");
    while (ask != nullptr && !ask->use_empty()) {
        auto* call = cast<CallInst>(ask->user_back());
        Value* text = call->getArgOperand(0);
        if (auto* conversion = dyn_cast<CallInst>(text))
            text = conversion->getArgOperand(0);
        StringRef question;
        getConstantStringInfo(text->stripPointerCasts(), question);
        const int answer = question == "__CUDA_ARCH"  ? 10 * options.architecture
                           : question == "__CUDA_FTZ" ? options.is_fast
                                                      : question.starts_with("__CUDA_PREC_") && !options.is_fast;
        call->replaceAllUsesWith(ConstantInt::get(call->getType(), answer));
        call->eraseFromParent();
    }
}

// LLVM takes these for C's casts, and makes anything of a constant that is out of range. The instruction saturates.
void keep_saturation(Module& module) {
    for (const auto& [from, real] : {std::pair{"f", "f32"}, {"d", "f64"}}) {
        for (const auto& [to, integer] : {std::pair{"i", "s32"}, {"ui", "u32"}, {"ll", "s64"}, {"ull", "u64"}}) {
            Function* convert = module.getFunction(fmt::format("llvm.nvvm.{}2{}.rz", from, to));
            while (convert != nullptr && !convert->use_empty()) {
                auto* call = cast<CallInst>(convert->user_back());
                call->setCalledOperand(
                    InlineAsm::get(convert->getFunctionType(), fmt::format("cvt.rzi.{}.{} $0, $1;", integer, real),
                                   fmt::format("={},{}", call->getType()->isIntegerTy(64) ? 'l' : 'r', from), false));
                call->setDoesNotAccessMemory();
                call->addFnAttr(Attribute::WillReturn);
                call->setDoesNotThrow();
            }
        }
    }
}

} // namespace

void link_libdevice(Module& module, MathsOptions options) {
    std::unique_ptr<Module> library = open_library(module);
    for (Function& function : make_early_inc_range(module)) {
        const bool is_ours = function.getSection() == "builtin";
        function.setSection("");
        if (const Function* theirs = is_ours ? counterpart(function, *library, options.is_fast) : nullptr)
            function.replaceAllUsesWith(
                module.getOrInsertFunction(theirs->getName(), theirs->getFunctionType()).getCallee());
        else if (options.is_fast)
            approximate_divisions(function);
    }
    Linker::linkModules(module, std::move(library), Linker::LinkOnlyNeeded);
    answer_questions(module, options);
    keep_saturation(module);
}

} // namespace cudafy
