#include "ir/builder.h"
#include "ir/call_graph.h"
#include "ir/flow.h"
#include "lower/passes.h"

#include <algorithm>
#include <unordered_map>

namespace cudafy::passes {
namespace {

using namespace ir;

using Targets = std::unordered_map<const Function*, std::vector<Function*>>;

// For each function that invokes a delegate, the delegates that are made by the kernels which reach it.
Targets find_targets(Program& program) {
    Targets targets;
    for (const Function* function : program.functions) {
        for_each_node(*function, [&](const Expr& node) {
            if (node.op == Op::Invoke) {
                targets.try_emplace(function);
            }
        });
    }
    for (Function* root : targets.empty() ? std::vector<Function*>() : program.roots) {
        const std::vector<Function*> reached = reachable_from(root);
        std::vector<Function*> made;
        for (const Function* function : reached) {
            for_each_node(*function, [&](const Expr& node) {
                if (node.op == Op::FunctionId) {
                    made.push_back(node.function);
                }
            });
        }
        for (const Function* function : reached) {
            const auto known = targets.find(function);
            for (Function* target : known != targets.end() ? made : std::vector<Function*>()) {
                if (std::ranges::count(known->second, target) == 0) {
                    known->second.push_back(target);
                }
            }
        }
    }
    return targets;
}

// Gives the block in which the function goes on.
Block* dispatch(Program& program, Function& function, Block* block, const Statement& statement,
                const std::vector<Function*>& targets) {
    Builder build(program);
    const Expr& invoke = *statement.value;
    Block* after = program.new_block(function, block->order + 1);
    after->handler = block->handler;
    for (Function* target : targets) {
        if (!can_invoke(invoke, *target)) {
            continue;
        }
        Block* chosen = program.new_block(function, block->order);
        Block* otherwise = program.new_block(function, block->order);
        chosen->handler = otherwise->handler = block->handler;
        Statement& call = chosen->statements.emplace_back(statement);
        call.value = build.call(target, build.clone(&invoke)->operands.subspan(1));
        chosen->exit = jump_to(after, statement.location);
        block->exit = {ExitKind::Branch,
                       build.binary(Op::Equal, build.clone(invoke.operands[0]), build.function_id(target)),
                       {chosen, otherwise},
                       nullptr,
                       statement.location};
        block = otherwise;
    }
    block->exit = {.kind = ExitKind::Fault, .site = invoke.site, .location = statement.location};
    return after;
}

// Those that the host may put in a delegate have the numbers that it chose.
void use_hosts_numbers(Program& program, Function& function) {
    for (Block* block : function.blocks) {
        std::erase_if(block->statements, [](const Statement& statement) {
            return statement.value && statement.value->is(Intrinsic::Offer);
        });
    }
    rewrite(function, [&](Expr* node) {
        const bool is_numbered = node->op == Op::FunctionId && node->function->number != 0;
        return is_numbered ? Builder(program).integer(node->function->number) : node;
    });
}

} // namespace

void dispatch_delegates(Program& program) {
    collect_functions(program);
    const Targets targets = find_targets(program);
    for (Function* function : program.functions) {
        const auto known = targets.find(function);
        if (known == targets.end()) {
            continue;
        }
        for (Block* block : std::vector(function->blocks)) {
            const Exit exit = block->exit;
            for (const Statement& statement : std::exchange(block->statements, {})) {
                if (statement.value && statement.value->op == Op::Invoke) {
                    block = dispatch(program, *function, block, statement, known->second);
                } else {
                    block->statements.push_back(statement);
                }
            }
            block->exit = exit;
        }
        order_blocks(*function);
    }
    for (Function* function : program.functions) {
        use_hosts_numbers(program, *function);
    }
    collect_functions(program);
}

} // namespace cudafy::passes
