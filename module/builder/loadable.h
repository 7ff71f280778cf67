// Gives a GPU the code of a module, compiling it if need be.
#pragma once

#include "module/module.h"
#include "toolchain/ptx_index.h"

#include <optional>
#include <string>

namespace cudafy {

struct DeviceTarget {
    // 90 for compute capability 9.0.
    int architecture = 0;
    // As cuDriverGetVersion gives it.
    int driver_version = 0;
};

// The oldest CUDA version whose driver loads the image, in the driver's form; 0 if unknown.
int driver_needed(const Image& image);

// Gives what cuModuleLoadData takes, for the module's current source and options: one of its images or a part of one,
// cached code, or newly compiled code. Each member may throw a Compile error that says what the module has and what
// the device needs. Any number of threads may use it.
class LoadableCode {
public:
    // Compiles nothing. The module outlives this.
    LoadableCode(const Module& module, const DeviceTarget& device);

    // Otherwise the module is foreign CUDA C, or its image cannot be cut, and only a variant with its own source can be
    // had apart.
    bool is_by_kernel() const { return is_by_kernel_; }

    std::string whole() const;
    // One form of a kernel, which has its own copy of the fault record and of those variables.
    std::string kernel(const FunctionInfo& function, const VariantInfo* variant,
                       std::vector<std::string_view> variables) const;
    // Code in which the variable has its first value.
    std::string variable(const VariableInfo& info) const;

private:
    std::string compile(const CompileUnit& unit) const;
    [[noreturn]] void refuse(const std::string& compiler_problems) const;

    const Module& module_;
    DeviceTarget device_;
    const Image* image_ = nullptr;
    // Why there is no such image.
    std::string obstacles_;
    bool is_by_kernel_ = false;
    std::optional<PtxIndex> ptx_;
};

} // namespace cudafy
