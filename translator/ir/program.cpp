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

Variable* add_supplied_parameter(Program& program, Function& loop, Parameter parameter) {
    const bool is_array = parameter.supply != Supply::Workspace && parameter.supply != Supply::Seed;
    const Type* number = scalar_type(TypeKind::UInt64);
    const auto add = [&](const Type* type, std::string name) {
        Variable* variable = loop.parameters.emplace_back(program.new_variable(loop, type, std::move(name)));
        variable->is_parameter = variable->is_named = true;
        variable->is_in_memory = false;
        return variable;
    };
    Variable* first = add(is_array ? program.types.pointer_to(number) : number, parameter.name);
    first->is_shared_variable = parameter.supply == Supply::Variable;
    if (is_array) {
        first->is_array = add(int_type(), parameter.name + "Len0")->is_length = true;
    }
    parameter.type = {ValueKind::UInt64, "System.UInt64", number->size, number->alignment};
    parameter.declared_type = parameter.type.name + (is_array ? "[]" : "");
    parameter.passing = is_array ? Passing::Array : Passing::Value;
    parameter.rank = is_array ? 1 : 0;
    if (loop.info) {
        loop.info->parameters.push_back(std::move(parameter));
    }
    return first;
}

bool can_invoke(const Expr& invoke, const Function& function) {
    return invoke.type == function.result &&
           std::ranges::equal(invoke.operands.subspan(1), function.parameters, {}, &Expr::type, &Variable::type);
}

} // namespace cudafy::ir
