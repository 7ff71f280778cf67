#include "compiler/target.h"

#include "support/error.h"
#include "clang/back_end.h"

#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

using namespace llvm;

namespace cudafy::emulator {
namespace {

constexpr const char* triple = "x86_64-unknown-linux-gnu";

std::string host_features() {
    std::string features;
    for (const auto& feature : sys::getHostCPUFeatures())
        features += (feature.getValue() ? "+" : "-") + feature.getKey().str() + ",";
    return features;
}

} // namespace

Target::Target(const std::string& cpu) {
    if (!cpu.empty() && X86::parseArchX86(cpu, true) == X86::CK_None)
        fail(ErrorKind::Host, "CUDAFY_EMULATOR_CPU is '{}', which is not a processor that LLVM knows.", cpu);
    TargetOptions options;
    options.AllowFPOpFusion = FPOpFusion::Strict;
    options.TrapUnreachable = true;
    machine_.reset(find_target(triple).createTargetMachine(triple, cpu.empty() ? sys::getHostCPUName() : cpu,
                                                           cpu.empty() ? host_features() : "", options, Reloc::PIC_,
                                                           CodeModel::Small));
    const MCSubtargetInfo& features = *machine_->getMCSubtargetInfo();
    vector_bytes_ = features.checkFeatures("+avx512bw,+avx512vl") ? 64 : features.checkFeatures("+avx") ? 32 : 16;
}

Target::~Target() = default;

void Target::adopt(llvm::Module& module) const {
    module.setTargetTriple(triple);
    module.setDataLayout(machine_->createDataLayout());
    for (Function& function : module) {
        function.removeFnAttr("target-cpu");
        function.removeFnAttr("target-features");
        if (!function.isDeclaration())
            function.addFnAttr("prefer-vector-width", std::to_string(8 * vector_bytes_));
    }
}

void Target::run_passes(llvm::Module& module, const std::string& pipeline) const {
    cudafy::run_passes(module, *machine_, pipeline);
}

std::string Target::emit_object(llvm::Module& module) const {
    return generate_code(module, *machine_, Output::Object);
}

} // namespace cudafy::emulator
