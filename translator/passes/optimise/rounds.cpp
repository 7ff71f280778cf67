#include "optimise/rounds.h"

#include "ir/copier.h"

namespace cudafy::passes {

using namespace ir;

RoundWriter::RoundWriter(Program& program, Function& function, const AnyOrderLoop& loop)
    : build(program), function_(function), header_(loop.header), location_(loop.header->exit.location) {
    header_->statements.pop_back();
    from = assign(header_, "", build.clone(loop.from));
    count = assign(
        header_, "count",
        build.convert(integer_type(4, false), build.binary(Op::Subtract, build.clone(loop.to), build.get(from))));
}

Block* RoundWriter::new_block() {
    Block* block = build.program().new_block(function_, header_->order);
    block->inner_order = header_->inner_order;
    return block;
}

Variable* RoundWriter::assign(Block* block, const char* name, Expr* value) {
    Variable* variable = build.program().new_variable(function_, value->type, name);
    variable->is_named = !variable->name.empty();
    block->statements.push_back(assignment(variable, value, location_));
    return variable;
}

void RoundWriter::branch(Block* block, Expr* condition, Block* then, Block* otherwise) const {
    block->exit = {ExitKind::Branch, condition, {then, otherwise}, nullptr, location_};
}

Expr* RoundWriter::thread(Intrinsic which, const Type* type) {
    return build.convert(type, build.intrinsic(which, int_type()));
}

void RoundWriter::run_round(std::span<Block* const> body, Expr* index, Block* next) {
    for (Block* block : body) {
        for_each_tree(*block, [&](Expr*& tree) {
            rewrite(tree, [&](Expr* node) { return node->is(Intrinsic::RoundIndex) ? build.clone(index) : node; });
        });
    }
    redirect(body, header_, next);
}

} // namespace cudafy::passes
