#include "ir/program.h"

#include <algorithm>

namespace cudafy::ir {

Block* Program::new_block(Function& function, std::uint32_t order) {
    Block* block = &block_store_.emplace_back();
    block->order = order;
    function.blocks.push_back(block);
    return block;
}

Variable* Program::new_variable(Function& function, const Type* type, std::string name) {
    Variable* variable = &variable_store_.emplace_back(
        Variable{.name = std::move(name), .type = type, .id = static_cast<std::uint32_t>(function.variables.size())});
    function.variables.push_back(variable);
    return variable;
}

Expr* Program::new_expr(Op op, const Type* type, std::span<Expr* const> operands) {
    std::pmr::polymorphic_allocator<> allocator(&expr_store_);
    Expr* expr = allocator.new_object<Expr>();
    expr->op = op;
    expr->type = type;
    if (!operands.empty()) {
        expr->operands = {allocator.allocate_object<Expr*>(operands.size()), operands.size()};
        std::ranges::copy(operands, expr->operands.begin());
    }
    return expr;
}

const std::string* Program::keep_bytes(std::string_view bytes) {
    const auto known = byte_strings_.find(bytes);
    return known != byte_strings_.end() ? &*known : &*byte_strings_.emplace(bytes).first;
}

Statement Program::refusal(Problem problem, std::string message, Location location) {
    return {.kind = StatementKind::Refuse, .refusal = keep(Refusal{problem, std::move(message)}), .location = location};
}

bool can_invoke(const Expr& invoke, const Function& function) {
    return invoke.type == function.result &&
           std::ranges::equal(invoke.operands.subspan(1), function.parameters, {}, &Expr::type, &Variable::type);
}

} // namespace cudafy::ir
