#include "ir/builder.h"
#include "ir/effects.h"
#include "lower/bindings.h"
#include "lower/passes.h"

#include <algorithm>
#include <unordered_map>

namespace cudafy::passes {
namespace {

using namespace ir;

using Needs = std::unordered_map<const Function*, std::vector<Global*>>;

// The Bound globals that each function but a kernel uses, itself or through its callees.
Needs find_needs(std::span<Function* const> functions) {
    Needs needs;
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Function* function : functions) {
            const auto need = [&](Global* global) {
                if (!function->is_kernel && std::ranges::count(needs[function], global) == 0) {
                    needs[function].push_back(global);
                    changed = true;
                }
            };
            for_each_node(*function, [&](const Expr& node) {
                if (node.op == Op::GlobalAddress && node.global->storage == Storage::Bound) {
                    need(node.global);
                } else if (node.op == Op::Call && needs.contains(node.function)) {
                    std::ranges::for_each(std::vector(needs[node.function]), need);
                }
            });
        }
    }
    return needs;
}

void pass_to_callees(Builder& build, Function& function, const Needs& needs) {
    rewrite(function, [&](Expr* node) {
        const auto needed = node->op == Op::Call ? needs.find(node->function) : needs.end();
        if (needed == needs.end()) {
            return node;
        }
        std::vector arguments(node->operands.begin(), node->operands.end());
        for (Global* global : needed->second) {
            arguments.push_back(build.address_of(global));
        }
        return build.call(node->function, arguments);
    });
}

void take_as_parameter(Builder& build, Function& function, const Global* global) {
    Program& program = build.program();
    Variable* parameter = program.new_variable(function, program.types.pointer_to(global->type), global->name);
    parameter->is_parameter = parameter->is_named = true;
    parameter->is_in_memory = false;
    function.parameters.push_back(parameter);
    rewrite(function, [&](Expr* node) {
        return node->op == Op::GlobalAddress && node->global == global ? build.get(parameter) : node;
    });
}

} // namespace

void bind_globals(Program& program) {
    Builder build(program);
    Needs needs = find_needs(program.functions);
    for (Function* function : needs.empty() ? std::vector<Function*>() : program.functions) {
        pass_to_callees(build, *function, needs);
    }
    for (Function* function : program.functions) {
        for (const Global* global : needs[function]) {
            take_as_parameter(build, *function, global);
        }
    }
    for (Function* root : program.roots) {
        if (use_bindings(program, *root)) {
            simplify(program, *root);
        }
    }
}

} // namespace cudafy::passes
