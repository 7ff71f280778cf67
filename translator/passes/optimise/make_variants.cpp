#include "analysis/any_order_loop.h"
#include "analysis/weight.h"
#include "ir/call_graph.h"
#include "ir/copier.h"
#include "manifest/wide_access.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// Four floats are the widest access.
constexpr std::uint32_t rounds_per_thread = 4;

// What knowing that a kernel's arrays do not overlap is worth.
struct Separation {
    // The parameters that may then be restricted.
    std::vector<std::size_t> parameters;
    int used = 0;
    bool any_read = false;
    bool any_written = false;
    bool any_wide_struct = false;

    bool pays() const { return !parameters.empty() && (any_wide_struct || (used >= 2 && any_read && any_written)); }
};

Separation separate(const Function& kernel) {
    const Accesses& accesses = *kernel.accesses;
    // Any other pointer might lead to one of the arrays.
    const auto is_plain = [](const Variable* parameter) {
        return !(parameter->is_array ? parameter->type->element : parameter->type)->has_pointers;
    };
    Separation found;
    if (accesses.makes_pointers || !std::ranges::all_of(kernel.parameters, is_plain)) {
        return found;
    }
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        const bool is_read = accesses.read.contains(place::target_of(i));
        const bool is_written = accesses.written.contains(place::target_of(i));
        found.used += is_read || is_written ? 1 : 0;
        found.any_read |= is_read;
        found.any_written |= is_written;
        // __restrict__ lets the compiler keep a value across a barrier or a fence, which another thread's write would
        // spoil.
        if (is_written ? !accesses.synchronizes : is_read) {
            const Type& element = *kernel.parameters[i]->type->element;
            found.parameters.push_back(i);
            found.any_wide_struct |= element.is_struct() && wide_alignment(element.size) > element.alignment;
        }
    }
    return found;
}

Function& add_variant(Program& program, Function& kernel, const Separation* separation) {
    Function& variant = *clone_function(program, kernel);
    variant.plain = &kernel;
    variant.variants.clear();
    variant.info.reset();
    variant.facts.no_overlap = separation != nullptr;
    for (const std::size_t index : separation ? separation->parameters : std::vector<std::size_t>()) {
        variant.parameters[index]->is_restricted = true;
    }
    return *kernel.variants.emplace_back(&variant);
}

void add_variants(Program& program, Function& kernel) {
    const Separation separation = separate(kernel);
    if (separation.pays()) {
        add_variant(program, kernel, &separation);
    }
    if (const auto loop = find_any_order_loop(kernel); loop && is_light(loop->body)) {
        // The loads of one round must be free to pass the stores of another.
        const bool separates = separation.used >= 2 && !separation.parameters.empty();
        Function& variant = add_variant(program, kernel, separates ? &separation : nullptr);
        variant.facts.aligned = true;
        variant.merged_blocks = rounds_per_thread;
    } else if (has_node(kernel, [](const Expr& node) { return node.is(Intrinsic::IsAligned); })) {
        add_variant(program, kernel, nullptr).facts.aligned = true;
    }
}

} // namespace

void make_variants(Program& program) {
    for (Function* root : program.roots) {
        if (root->is_kernel) {
            add_variants(program, *root);
        }
    }
    collect_functions(program);
}

} // namespace cudafy::passes
