// From CUDA C to PTX, with no toolkit.
#include "clang/back_end.h"
#include "clang/frontend.h"
#include "clang/libdevice.h"
#include "toolchain/built_in.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include <set>

using namespace llvm;

namespace cudafy {
namespace {

void collect_error(const DiagnosticInfo* diagnostic, void* errors) {
    if (diagnostic->getSeverity() == DS_Error) {
        raw_string_ostream stream(*static_cast<std::string*>(errors));
        DiagnosticPrinterRawOStream printer(stream);
        diagnostic->print(printer);
        stream << '\n';
    }
}

// Only kernels are called from outside. The library's functions become the target's, so that they can be inlined.
void adopt_functions(Module& module, const TargetMachine& machine, bool is_fast) {
    std::set<const Function*> kernels;
    for (const MDNode* note : module.getOrInsertNamedMetadata("nvvm.annotations")->operands()) {
        const auto* key = dyn_cast<MDString>(note->getOperand(1));
        if (key != nullptr && key->getString() == "kernel")
            kernels.insert(mdconst::dyn_extract_or_null<Function>(note->getOperand(0)));
    }
    for (Function& function : module) {
        if (function.isDeclaration())
            continue;
        function.setComdat(nullptr);
        function.setLinkage(kernels.contains(&function) ? Function::ExternalLinkage : Function::InternalLinkage);
        function.addFnAttr("target-cpu", machine.getTargetCPU());
        function.addFnAttr("target-features", machine.getTargetFeatureString());
        function.addFnAttr("denormal-fp-math-f32", is_fast ? "preserve-sign,preserve-sign" : "ieee,ieee");
    }
}

void require_definitions(const Module& module) {
    for (const Function& function : module) {
        const bool is_the_drivers = is_contained({"vprintf", "malloc", "free", "__assertfail"}, function.getName());
        if (function.isDeclaration() && !function.isIntrinsic() && !function.use_empty() && !is_the_drivers)
            fail(ErrorKind::Compile, "Clang could not compile the CUDA C: '{}' is called, but not defined.",
                 demangle(function.getName()));
    }
}

} // namespace

void cudafy_llvm_compile_ptx(const CompileUnit& unit, const CompileJob& job, std::string& ptx) {
    const std::string gpu = "sm_" + target_of(unit.options, job.architecture);
    const bool is_fast = unit.options.float_mode == FloatMode::Fast;
    std::string errors;
    LLVMContext context;
    context.setDiagnosticHandlerCallBack(collect_error, &errors);
    const std::unique_ptr<Module> module = compile_to_ir(unit, context, gpu);

    TargetOptions options;
    options.AllowFPOpFusion = compiler_fuses(unit) ? FPOpFusion::Fast : FPOpFusion::Strict;
    options.MCOptions.MCUseDwarfDirectory = MCTargetOptions::DisableDwarfDirectory;
    const std::string& triple = module->getTargetTriple();
    const std::unique_ptr<TargetMachine> machine(find_target(triple).createTargetMachine(
        triple, gpu, ptx_feature, options, std::nullopt, std::nullopt, CodeGenOptLevel::Aggressive));

    link_libdevice(*module, {job.architecture, is_fast});
    adopt_functions(*module, *machine, is_fast);
    run_passes(*module, *machine, "default<O3>");
    require_definitions(*module);
    ptx = generate_code(*module, *machine, Output::Assembly);
    if (!errors.empty())
        fail(ErrorKind::Compile, "Clang could not compile the CUDA C:\n{}", errors);
}

} // namespace cudafy
