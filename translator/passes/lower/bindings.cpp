#include "lower/bindings.h"

#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/effects.h"
#include "lower/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

bool is_binding(const Statement& statement) {
    return statement.value && statement.value->is(Intrinsic::Bind);
}

} // namespace

bool use_bindings(Program& program, Function& kernel) {
    std::map<const Global*, const Expr*> bindings;
    for (const Block* block : kernel.is_kernel ? kernel.blocks : std::vector<Block*>()) {
        for (const Statement& statement : block->statements) {
            if (is_binding(statement)) {
                bindings[statement.value->operands[0]->global] = statement.value;
            }
        }
    }
    if (bindings.empty()) {
        return false;
    }
    bool changed = false;
    rewrite(kernel, [&](Expr* node) {
        const auto bound = node->op == Op::GlobalAddress ? bindings.find(node->global) : bindings.end();
        const bool is_use = bound != bindings.end() && bound->second->operands[0] != node;
        changed |= is_use;
        return is_use ? Builder(program).clone(bound->second->operands[1]) : node;
    });
    for (const Function* function : reachable_from(callees(kernel))) {
        for_each_node(*function, [&](const Expr& node) {
            if (node.op == Op::GlobalAddress) {
                bindings.erase(node.global);
            }
        });
    }
    for (Block* block : kernel.blocks) {
        std::erase_if(block->statements, [&](const Statement& statement) {
            return is_binding(statement) && bindings.contains(statement.value->operands[0]->global);
        });
    }
    return changed || !bindings.empty();
}

void settle_bindings(Program& program) {
    for (Function* function : program.functions) {
        function->effects = effect::all;
    }
    bind_globals(program);
    for (Function* function : program.functions) {
        simplify(program, *function);
        function->effects = effects_of(*function);
    }
    collect_functions(program);
    analyze_pointers(program);
}

Statement binding(Program& program, Global* global, Expr* address) {
    Builder build(program);
    return {.value = build.intrinsic(Intrinsic::Bind, void_type(), {build.address_of(global), address})};
}

Variable* workspace_of(Program& program, Function& loop) {
    // No name of the user's has a space.
    constexpr const char* name = "loop workspace";
    const auto known = std::ranges::find(loop.parameters, name, &Variable::name);
    return known != loop.parameters.end()
               ? *known
               : add_supplied_parameter(program, loop, {.name = name, .supply = Supply::Workspace});
}

void start_with(Function& function, const std::vector<Statement>& statements) {
    std::vector<Statement>& first = function.blocks.front()->statements;
    first.insert(first.begin(), statements.begin(), statements.end());
}

} // namespace cudafy::passes
