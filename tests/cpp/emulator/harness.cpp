#include "harness.h"

#include "emulator/emulator.h"
#include "emulator/kernel.h"
#include "platform/files.h"
#include "platform/paths.h"

#include <cstdlib>

namespace cudafy::emulator {

ScopedVariable::ScopedVariable(const char* name, const std::string& value)
    : name_(name), earlier_(platform::environment_variable(name)) {
    setenv(name, value.c_str(), 1);
}

ScopedVariable::~ScopedVariable() {
    if (earlier_)
        setenv(name_, earlier_->c_str(), 1);
    else
        unsetenv(name_);
}

namespace {

// Each run of the tests compiles everything anew.
class PrivateCache : public testing::Environment {
    platform::TemporaryFolder folder_;
    ScopedVariable variable_{"CUDAFY_CACHE_DIR", folder_.path()};
};

[[maybe_unused]] const testing::Environment* const private_cache = testing::AddGlobalTestEnvironment(new PrivateCache);

} // namespace

Emulated::Emulated(const std::string& source, const char* vectors) {
    const ScopedVariable policy("CUDAFY_EMULATOR_VECTORS", vectors);
    module_.kind = ModuleKind::HandWritten;
    module_.sources.push_back({.text = "#define KERNEL extern \"C\" __global__ void\n" + source});
    device_ = open_device(0);
    program_ = device_->load(module_);
}

Kernel& Emulated::kernel(const std::string& name) {
    std::unique_ptr<Kernel>& kernel = kernels_[name];
    if (!kernel)
        kernel = program_->kernel({.name = name, .symbol = name}, nullptr);
    return *kernel;
}

Path Emulated::launch_packed(const std::string& name, const Shape& shape) {
    auto& launched = dynamic_cast<EmulatedKernel&>(kernel(name));
    const Launch launch{
        .grid = shape.grid, .block = shape.block, .shared_bytes = shape.shared_bytes, .arguments = arguments_};
    while (const Wait wait = launched.missing_code(launch))
        wait();
    launched.launch(launch);
    return launched.last_path();
}

unsigned setting(const char* name, const char* fallback) {
    return std::stoul(platform::environment_variable(name).value_or(fallback));
}

testing::AssertionResult contains(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos)
        return testing::AssertionSuccess();
    return testing::AssertionFailure() << "'" << text << "' does not contain '" << part << "'";
}

} // namespace cudafy::emulator
