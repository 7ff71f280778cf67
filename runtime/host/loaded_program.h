// A module on a device: finds its kernels and variables by name, checks launches and watches for faults.
#pragma once

#include "host/fault_message.h"
#include "host/signature.h"
#include "variants/chooser.h"

#include <map>

namespace cudafy::host {

class LoadedProgram {
public:
    // May compile. Without `with_code`, nothing is compiled or can be run, and variables are plain device memory.
    LoadedProgram(Device& device, ArrayTable& arrays, Module module, bool with_code);
    ~LoadedProgram();
    LoadedProgram(const LoadedProgram&) = delete;
    LoadedProgram& operator=(const LoadedProgram&) = delete;

    std::uint32_t id() const { return id_; }
    // An index into the manifest's functions.
    std::uint32_t find_kernel(std::string_view name) const;
    // May compile, and needs no lock. Where the code keeps a variable, if it does.
    std::optional<Variable> variable_in_code(std::string_view name) const;
    // 0 for a variable without memory.
    ArrayId variable(std::string_view name, const Type& element, std::optional<Variable> in_code);
    void spread(const Bytes& written, Stream stream);

    // A launch that was checked and packed. It holds until the kernel's next one.
    struct Ready {
        variants::Form form = 0;
        Kernel* code = nullptr;
        Launch launch;
        std::span<const Bytes> written_variables;
        // If set, code is missing: wait, and prepare again.
        Wait wait;
    };
    Ready prepare(std::uint32_t kernel, const cudafy_launch_shape& shape, std::span<const cudafy_argument> arguments,
                  variants::Policy policy, bool is_recorded);
    // Runs what was prepared last.
    void run(std::uint32_t kernel, const Ready& ready) { entries_[kernel]->chooser->run(ready.form, ready.launch); }
    // Of a form that was prepared.
    Kernel& code(std::uint32_t kernel, variants::Form form) { return *entries_[kernel]->chooser->forms.code(form); }
    void check(std::uint32_t kernel, const cudafy_launch_shape& shape, std::span<const cudafy_argument> arguments);
    // The results of FunctionInfo::reach.
    std::vector<std::int64_t> reach(std::uint32_t kernel, const cudafy_launch_shape& shape,
                                    std::span<const cudafy_argument> arguments);

    // For a device that has finished a launch when it returns from it.
    std::optional<Fault> fault_of(std::uint32_t kernel, Kernel* code);
    // For any other: notes a launch, if it can fault.
    void watch(std::uint32_t kernel, variants::Form form, Stream stream);
    bool is_watching() const { return !watched_.empty(); }
    // Call when `stream` has finished, or all have if it is the default one. The watch must go on if more was launched
    // since.
    std::optional<Fault> take_fault(Stream stream, bool ends_watch = true);

private:
    struct Entry {
        Signature signature;
        // Null without code.
        std::unique_ptr<variants::Chooser> chooser;
    };
    struct Watched {
        std::uint32_t kernel = 0;
        Kernel* code = nullptr;
        Stream stream = nullptr;

        bool operator==(const Watched&) const = default;
    };

    Entry& entry(std::uint32_t kernel);
    Launch pack(std::uint32_t kernel, const cudafy_launch_shape& shape, std::span<const cudafy_argument> arguments);
    void check_shape(const FunctionInfo& function, const cudafy_launch_shape& shape) const;
    void check_room(const FunctionInfo& function, const cudafy_launch_shape& shape, const Kernel* code) const;
    Fault describe(const FaultRecord& record, std::span<const std::uint32_t> launched);
    const VariableInfo* find_variable(std::string_view name) const;
    Variable declared_memory(const VariableInfo& info);

    const std::uint32_t id_ = next_serial();
    Device& device_;
    const DeviceProperties& properties_;
    ArrayTable& arrays_;
    const Module module_;
    std::unique_ptr<Program> code_;
    std::vector<std::unique_ptr<Entry>> entries_;
    // The variables that have no value in the module, until the host asks for their memory.
    std::vector<const VariableInfo*> valueless_;
    std::map<std::pair<Address, const Type*>, ArrayId> variable_arrays_;
    std::map<const VariableInfo*, Variable> declared_memory_;
    std::vector<Watched> watched_;
};

} // namespace cudafy::host
