// A kernel's plain form and its variants on one device. Each is compiled and loaded when it is first wanted.
#pragma once

#include "manifest/recipe.h"
#include "variants/pending.h"
#include "variants/policy.h"

#include <deque>
#include <set>

namespace cudafy::variants {

// 0 for the plain form. The built variants follow, and then those that were made at run time.
using Form = std::uint32_t;

class KernelForms {
public:
    // All outlive this and its waits.
    KernelForms(const Module& of_module, const FunctionInfo& of_function, Program& program,
                const DeviceProperties& on_device);

    const Module& module;
    const FunctionInfo& function;
    const DeviceProperties& device;

    // Makes this the launch that the members below speak of, and tells whether it differs from the last.
    bool look_at(const Launch& launch, LaunchFacts facts);
    const Launch& launch() const { return launch_; }
    LaunchKind kind() const;
    bool is_of(const LaunchKind& kind) const;

    // The last built form that suits the launch, or that must be loaded before that can be told.
    Form choose_built(Policy policy);
    // Of a form that is loaded.
    bool suits(Form form);
    // Gives the launch the form's own shape and arguments, which hold until the next call.
    void adapt(Form form, Launch& launch);

    bool can_specialise() const;
    // With a place in the background it starts at once, and otherwise in `load`.
    Form add(const LaunchKind& kind, const Recipe& recipe, std::shared_ptr<void> place = nullptr);
    Wait load(Form form);
    bool is_loaded(Form form) { return forms_[form].loaded.get() != nullptr; }

    // Of a form that is loaded. Null if there turned out to be no such variant.
    Kernel* code(Form form) { return forms_[form].loaded.get()->code.get(); }
    // Null for the plain form.
    const VariantInfo* variant(Form form);
    bool can_fault(Form form) { return forms_[form].loaded.get()->can_fault; }

    // Under CUDAFY_EXPLAIN, says once on standard error that the form runs, why, and which checks it has.
    void explain(Form form, const std::function<std::string()>& reason);

private:
    struct Loaded {
        std::shared_ptr<const VariantInfo> own;
        std::shared_ptr<Kernel> code;
        bool can_fault = false;
    };
    struct Entry {
        Pending<Loaded> loaded;
        // Of one that is made at run time.
        std::function<Loaded()> make;
        std::string description;
        // Those of its formulas, and the inputs that have changed since.
        std::vector<std::int64_t> results;
        InputSet used_inputs = 0;
        InputSet changed_inputs = 0;
        std::vector<std::max_align_t> arguments;
        std::vector<std::uint32_t> offsets;
    };

    Loaded load_now(const VariantInfo* variant) const;
    bool holds_for(const VariantInfo& variant, Entry& entry);
    std::string why_built(Form form);

    Program& program_;
    Launch launch_;
    LaunchFacts facts_;
    std::vector<std::int64_t> inputs_;
    const bool explains_;
    std::set<std::string> explained_;
    // Last, since compiles in the background use the rest.
    std::deque<Entry> forms_;
};

} // namespace cudafy::variants
