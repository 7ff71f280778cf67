// Runs Clang in this process on CUDA source, as device code. It reads no file: the CUDA and C headers are
// our own, embedded from headers/, and builtins/all.cuh is included before the source.
#pragma once

#include "toolchain/compile_unit.h"

#include <memory>

namespace clang {
class FrontendAction;
}
namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace cudafy {

// Unoptimised IR for nvptx64, with line tables if the unit's options ask for line information.
// Throws a Compile error that holds Clang's messages.
std::unique_ptr<llvm::Module> compile_to_ir(const CompileUnit& unit, llvm::LLVMContext& context);

// Throws as compile_to_ir does. Clang is built without exceptions, so the action must throw none.
void run_clang(const CompileUnit& unit, clang::FrontendAction& action);

} // namespace cudafy
