#include "clang/back_end.h"

#include "support/error.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include <array>
#include <mutex>

using namespace llvm;

namespace cudafy {
namespace {

void start_llvm() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    // LLVM would end the process. Unwinding through it leaks, which is the lesser harm.
    install_fatal_error_handler([](void*, const char* reason, bool) {
        fail(ErrorKind::Compile, "LLVM could not compile the kernel: {}", reason);
    });
    // Loop counters keep their width and their tests, in which the emulator's vectoriser finds strides and ranges.
    const std::array options{"cudafy", "-indvars-widen-indvars=false", "-disable-lftr"};
    LLVMParseCommandLineOptions(options.size(), options.data(), "");
}

void verify(const Module& module) {
    std::string problems;
    raw_string_ostream stream(problems);
    if (verifyModule(module, &stream))
        fail(ErrorKind::Internal, "The built-in compiler made invalid code: {}", problems.substr(0, 2000));
}

} // namespace

const Target& find_target(const std::string& triple) {
    static std::once_flag started;
    std::call_once(started, start_llvm);
    std::string error;
    return *TargetRegistry::lookupTarget(triple, error);
}

void run_passes(Module& module, TargetMachine& machine, const std::string& pipeline) {
    verify(module);
    // The C interface spares this file PassBuilder.h, which takes longer to compile than all the rest.
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error =
        LLVMRunPasses(wrap(&module), pipeline.c_str(), reinterpret_cast<LLVMTargetMachineRef>(&machine), options);
    LLVMDisposePassBuilderOptions(options);
    if (error != nullptr)
        fail(ErrorKind::Internal, "LLVM's passes failed: {}", toString(unwrap(error)));
}

std::string generate_code(Module& module, TargetMachine& machine, Output output) {
    verify(module);
    SmallString<0> code;
    raw_svector_ostream stream(code);
    {
        legacy::PassManager passes;
        const auto type = output == Output::Object ? CodeGenFileType::ObjectFile : CodeGenFileType::AssemblyFile;
        if (machine.addPassesToEmitFile(passes, stream, nullptr, type))
            fail(ErrorKind::Internal, "This build of LLVM cannot write such a file.");
        passes.run(module);
    }
    return std::string(code);
}

} // namespace cudafy
