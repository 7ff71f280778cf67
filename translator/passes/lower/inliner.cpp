#include "lower/inliner.h"

#include "ir/copier.h"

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
    void adopt(Location& location) const { location = location.is_in_library ? call_ : location; }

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
    block.exit = jump_to(copies.front(), call.location);
    Adopter adopter(program, caller, callee, call.location);
    for (Block* copy : copies) {
        copy->order = block.order;
        copy->inner_order = copy->id;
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

} // namespace cudafy::passes
