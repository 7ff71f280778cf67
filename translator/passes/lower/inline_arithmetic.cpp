#include "ir/call_graph.h"
#include "ir/effects.h"
#include "ir/flow.h"
#include "lower/inliner.h"
#include "lower/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::size_t most_callee_statements = 40;
constexpr std::size_t most_statements = 20000;
constexpr std::uint32_t most_struct_bytes = 64;

// A float, or a small struct of nothing else.
bool is_real(const Type* type) {
    const auto is_plain = [](const Field& field) {
        return field.count == 0 && !field.misaligned && is_real(field.type);
    };
    return type->is_float() || (type->is_struct() && !type->is_native && !type->has_overlap && !type->fields.empty() &&
                                type->size <= most_struct_bytes && std::ranges::all_of(type->fields, is_plain));
}

// A product could go in or come out.
bool is_small_arithmetic(const Function& callee) {
    const auto passes_reals = [](const Variable* parameter) {
        return is_real(parameter->type->is_pointer() && parameter->type->element->is_struct() ? parameter->type->element
                                                                                              : parameter->type);
    };
    return size_of(callee) <= most_callee_statements && std::ranges::none_of(callee.blocks, goes_back) &&
           (is_real(callee.result) ||
            (callee.result->is_void() && std::ranges::any_of(callee.parameters, passes_reals)));
}

} // namespace

void inline_arithmetic(Program& program) {
    for (Function* function : program.functions) {
        if (!function->has_inserted_code) {
            inline_where(program, *function, most_statements, is_small_arithmetic);
        }
        const auto multiplies = [](const Expr& node) { return node.op == Op::Multiply && node.type->is_float(); };
        // Each round splits one level of nesting.
        for (bool splits = has_node(*function, multiplies); splits;) {
            splits = false;
            for (Variable* variable : function->variables) {
                splits |= variable->type->is_struct() && is_real(variable->type) && !variable->stays_whole &&
                          !std::exchange(variable->dissolves, true);
            }
            simplify(program, *function);
        }
    }
    collect_functions(program);
}

} // namespace cudafy::passes
