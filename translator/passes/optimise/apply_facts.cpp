#include "ir/builder.h"
#include "lower/passes.h"
#include "manifest/wide_access.h"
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
        const std::uint32_t alignment = function.facts.aligned                        ? 16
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

} // namespace

void apply_facts(Program& program, Function& function) {
    Builder build(program);
    bool changed = false;
    rewrite(function, [&](Expr* node) {
        changed |= node->is(Intrinsic::IsAligned);
        return node->is(Intrinsic::IsAligned) ? build.boolean(function.facts.aligned) : node;
    });
    if (changed) {
        simplify(program, function);
    }
    assume_alignment(build, function);
}

} // namespace cudafy::passes
