// LLVM's passes and code generators, for the emulator's processor and for GPUs.
#pragma once

#include <cstdint>
#include <string>

namespace llvm {
class Module;
class Target;
class TargetMachine;
} // namespace llvm

namespace cudafy {

// For x86-64 or nvptx64.
const llvm::Target& find_target(const std::string& triple);

// `pipeline` is in the syntax of LLVM's opt.
void run_passes(llvm::Module& module, llvm::TargetMachine& machine, const std::string& pipeline);

enum class Output : std::uint8_t { Assembly, Object };

std::string generate_code(llvm::Module& module, llvm::TargetMachine& machine, Output output);

} // namespace cudafy
