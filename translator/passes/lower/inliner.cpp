#include "lower/inliner.h"

#include "ir/copier.h"
#include "lower/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

// Makes the copy of a callee's block the caller's own.
class Adopter {
public:
    Adopter(Program& program, const Function& caller, const Function& callee, Location call)
        : program_(program), caller_(caller), call_(call) {
        // A shared array whose size comes from the caller is one array for each call.
        for (const Block* block : callee.blocks) {
            for (const Statement& statement : block->statements) {
                if (statement.kind == StatementKind::Reserve && statement.address->op == Op::GlobalAddress) {
                    *(globals_[statement.address->global] = program.new_global()) = *statement.address->global;
                }
            }
        }
    }

    void adopt(Block& block) {
        for (Statement& statement : block.statements) {
            adopt(statement.location);
        }
        adopt(block.exit.location);
        adopt(block.exit.site);
        for_each_tree(block, [&](Expr*& tree) {
            rewrite(tree, [&](Expr* node) {
                if (node->op == Op::GlobalAddress && globals_.contains(node->global)) {
                    node->global = globals_[node->global];
                }
                adopt(node->site);
                return node;
            });
        });
    }

private:
    void adopt(Location& location) const {
        const auto locks = static_cast<std::uint8_t>(std::min(location.locks + call_.locks, 2));
        location = location.is_in_library ? call_ : location;
        location.locks = locks;
    }

    void adopt(const Site*& site) {
        if (site && site->location.is_in_library) {
            Site moved = *site;
            moved.location = call_;
            moved.method = caller_.display_name;
            site = program_.keep(std::move(moved));
        }
    }

    Program& program_;
    const Function& caller_;
    Location call_;
    std::unordered_map<const Global*, Global*> globals_;
};

} // namespace

Block* inline_call(Program& program, Function& caller, Block& block, const Statement& call) {
    const Function& callee = *call.value->function;
    Copier copier(program, callee, caller);
    for (const Variable* variable : callee.variables) {
        copier.duplicate(variable)->is_named &= !variable->is_parameter;
    }
    for (std::size_t i = 0; i < callee.parameters.size(); ++i) {
        block.statements.push_back(
            assignment(copier.copy(callee.parameters[i]), call.value->operands[i], call.location));
    }
    const std::vector<Block*> copies = copier.copy(callee.blocks);
    Block* after = program.new_block(caller, block.order);
    after->inner_order = static_cast<std::uint32_t>(copies.size());
    after->handler = block.handler;
    block.exit = jump_to(copies.front(), call.location);
    Adopter adopter(program, caller, callee, call.location);
    for (Block* copy : copies) {
        copy->order = block.order;
        copy->inner_order = copy->id;
        copy->handler = copy->handler ? copy->handler : block.handler;
        adopter.adopt(*copy);
        if (const Exit& exit = copy->exit; exit.kind == ExitKind::Return) {
            if (exit.value) {
                copy->statements.push_back(call.assigns() ? assignment(call.variable, exit.value, exit.location)
                                                          : Statement{.value = exit.value, .location = exit.location});
            }
            copy->exit = jump_to(after, call.location);
        }
    }
    return after;
}

std::size_t size_of(const Function& function) {
    std::size_t size = 0;
    for (const Block* block : function.blocks) {
        size += block->statements.size() + 1;
    }
    return size;
}

void inline_where(Program& program, Function& caller, std::size_t most_size,
                  const std::function<bool(const Function&)>& is_wanted) {
    std::size_t size = size_of(caller);
    const auto should_inline = [&](const Statement& statement) {
        const Function* callee =
            statement.value && statement.value->op == Op::Call ? statement.value->function : nullptr;
        return callee && !statement.address && !callee->is_recursive && !callee->has_inserted_code &&
               callee->inlining != Inlining::Never && size + size_of(*callee) <= most_size && is_wanted(*callee);
    };
    const std::size_t blocks = caller.blocks.size();
    // The blocks of what is inlined come later in the list.
    for (std::size_t index = 0; index < caller.blocks.size(); ++index) {
        Block* block = caller.blocks[index];
        const Exit exit = block->exit;
        for (const Statement& statement : std::exchange(block->statements, {})) {
            if (should_inline(statement)) {
                size += size_of(*statement.value->function);
                block = inline_call(program, caller, *block, statement);
            } else {
                block->statements.push_back(statement);
            }
        }
        block->exit = exit;
    }
    if (caller.blocks.size() != blocks) {
        simplify(program, caller);
    }
}

} // namespace cudafy::passes
