#include "analysis/ranges.h"
#include "lower/passes.h"
#include "manifest/wide_access.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// Lets the compiler make one wide access of those to a struct's fields, or to neighbouring elements.
void assume_alignment(Builder& build, Function& function) {
    std::vector<Statement> assumptions;
    for (Variable* array : function.parameters) {
        if (!array->is_array) {
            continue;
        }
        const Type& element = *array->type->element;
        const std::uint32_t alignment = function.plan->kind.facts.aligned             ? 16
                                        : array->is_restricted && element.is_struct() ? wide_alignment(element.size)
                                                                                      : 1;
        if (alignment > element.alignment) {
            assumptions.push_back({.value = build.intrinsic(Intrinsic::AssumeAligned, void_type(),
                                                            {build.get(array), build.integer(alignment)}),
                                   .location = function.location});
        }
    }
    std::vector<Statement>& first = function.blocks.front()->statements;
    first.insert(first.begin(), assumptions.begin(), assumptions.end());
}

// Those of a launch that has them all.
void make_constants(Editor& editor, Function& function) {
    Plan& plan = *function.plan;
    const std::unique_ptr<Ranges> ranges = Ranges::of(function, plan);
    if (!ranges) {
        return;
    }
    const auto known_value = [&](const Expr& node) -> std::optional<std::int64_t> {
        const Value& value = ranges->value_of(node);
        if (node.type->is_bool()) {
            const auto is = [&](bool truth) {
                return ranges->integers.shows(*value.condition, truth, nullptr) == always;
            };
            return is(true) ? std::optional(1) : is(false) ? std::optional(0) : std::nullopt;
        }
        return node.type->is_integer() && !value.integer.validity ? value.integer.value.constant() : std::nullopt;
    };
    rewrite(function, [&](Expr* node) {
        const bool is_leaf = node->op == Op::Get || node->does(Action::Locate) ||
                             (node->op == Op::Member && ranges->value_of(*node->operands[0]).argument);
        const std::optional<std::int64_t> known = is_leaf ? known_value(*node) : std::nullopt;
        return known ? editor.constant(node->type, *known) : node;
    });
    // Constants may cost registers, which must not keep the block from running.
    if (function.max_threads == 0) {
        const std::span block = std::span(plan.kind.inputs).subspan(block_input, 3);
        function.max_threads = static_cast<std::uint32_t>(block[0] * block[1] * block[2]);
    }
}

} // namespace

void apply_facts(Program& program, Function& function) {
    Editor editor(program, function);
    const bool has_constants = function.plan && function.plan->kind.known != 0;
    bool changed = false;
    rewrite(function, [&](Expr* node) {
        changed |= node->is(Intrinsic::IsAligned);
        return node->is(Intrinsic::IsAligned) ? editor.boolean(function.plan && function.plan->kind.facts.aligned)
                                              : node;
    });
    if (has_constants) {
        make_constants(editor, function);
    }
    if (changed || has_constants) {
        simplify(program, function);
    }
    if (function.plan) {
        assume_alignment(editor, function);
    }
}

} // namespace cudafy::passes
