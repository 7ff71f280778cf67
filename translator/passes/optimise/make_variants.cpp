#include "analysis/weight.h"
#include "ir/call_graph.h"
#include "ir/copier.h"
#include "manifest/wide_access.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// Four floats are the widest access.
constexpr Recipe four_neighbours{.lanes = {4, 1}, .block = {256, 1}};

// What knowing that a kernel's arrays do not overlap is worth.
struct Separation {
    bool is_possible = false;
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
    found.is_possible = true;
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

void restrict_arrays(Function& variant, const Separation& separation) {
    bool& no_overlap = variant.plan->kind.facts.no_overlap;
    no_overlap &= separation.is_possible;
    for (const std::size_t index : separation.parameters) {
        variant.parameters[index]->is_restricted = no_overlap;
    }
}

bool is_light_loop(const Function& kernel) {
    const auto starts_round = [](const Expr& node) {
        return node.is(Intrinsic::EnterRound) && node.operands[0]->is_constant(1);
    };
    return has_node(kernel, starts_round) && is_light(kernel.blocks);
}

void add_variants(Program& program, Function& kernel) {
    const Separation separation = separate(kernel);
    const auto add = [&](LaunchFacts facts, const Recipe& recipe = {}) {
        Function& variant = *clone_function(program, kernel);
        variant.plain = &kernel;
        variant.variants.clear();
        variant.info.reset();
        variant.plan = std::make_shared<Plan>(LaunchKind{facts}, recipe);
        restrict_arrays(variant, separation);
        kernel.variants.push_back(&variant);
    };
    if (kernel.accesses->has_foreign_code && !separation.pays()) {
        return;
    }
    add({.no_overlap = separation.pays()});
    if (has_node(kernel, [](const Expr& node) { return node.is(Intrinsic::IsAligned); })) {
        add({.aligned = true});
    } else if (is_light_loop(kernel)) {
        add({.no_overlap = true, .aligned = true}, four_neighbours);
    }
}

} // namespace

void make_variants(Program& program) {
    for (Function* root : program.roots) {
        if (root->plan) {
            restrict_arrays(*root, separate(*root));
        } else if (root->is_kernel) {
            add_variants(program, *root);
        }
    }
    collect_functions(program);
}

} // namespace cudafy::passes
