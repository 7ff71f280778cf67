#include "analysis/liveness.h"
#include "ir/builder.h"
#include "lower/passes.h"

#include <unordered_map>

namespace cudafy::passes {
namespace {

using namespace ir;

bool is_product(const Expr& expr) {
    return expr.op == Op::Multiply && expr.type->is_float();
}

// A product is fused only if nothing but sums use it, so that no code sees it both rounded and not.
class Fuser {
public:
    Fuser(Program& program, Function& function)
        : build_(program), function_(function), liveness_(function), assignments_(count_assignments(function)) {}

    void run() {
        for (Block* block : function_.blocks) {
            find_uses(*block);
        }
        for (const Sum& sum : sums_) {
            fuse(sum);
        }
        for (Block* block : function_.blocks) {
            for (const Statement& statement : std::exchange(block->statements, {})) {
                const auto found = products_.find(statement.value);
                for (std::size_t i = 0; found != products_.end() && found->second.factors[0] && i < 2; ++i) {
                    Expr*& operand = statement.value->operands[i];
                    block->statements.push_back(assignment(found->second.factors[i], operand, statement.location));
                    operand = build_.get(found->second.factors[i]);
                }
                block->statements.push_back(statement);
            }
        }
    }

private:
    struct Product {
        bool has_other_uses = false;
        // What it multiplied, once it is fused.
        std::array<Variable*, 2> factors{};
    };
    struct Sum {
        Statement* statement;
        std::array<Product*, 2> products;
    };

    Product* product_in(const Expr& expr) {
        const auto found = expr.op == Op::Get ? holders_.find(expr.variable) : holders_.end();
        return found != holders_.end() ? found->second : nullptr;
    }

    void use(const Expr* tree) {
        for_each_node(*tree, [&](const Expr& node) {
            if (Product* product = product_in(node)) {
                product->has_other_uses = true;
            }
        });
    }

    void find_uses(Block& block) {
        std::vector<const Variable*> reassigned;
        for (Statement& statement : block.statements) {
            if (statement.kind == StatementKind::Refuse) {
                continue;
            }
            const Expr& value = *statement.value;
            const bool is_held = statement.assigns() && !statement.variable->is_in_memory;
            Product* held = is_held && is_product(value) ? &products_[&value] : is_held ? product_in(value) : nullptr;
            if (statement.assigns() && value.type->is_float() && (value.op == Op::Add || value.op == Op::Subtract)) {
                sums_.push_back({&statement, {product_in(*value.operands[0]), product_in(*value.operands[1])}});
                std::ranges::for_each(value.operands,
                                      [&](const Expr* operand) { product_in(*operand) ? void() : use(operand); });
            } else if (!held || value.op != Op::Get) {
                for_each_tree_of(statement, [&](const Expr* tree) { use(tree); });
            }
            if (is_held) {
                holders_[statement.variable] = held;
                reassigned.insert(reassigned.end(), assignments_[statement.variable->id] > 1 ? 1 : 0,
                                  statement.variable);
            }
        }
        if (block.exit.value) {
            use(block.exit.value);
        }
        for (const Variable* variable : reassigned) {
            if (Product* product = std::exchange(holders_[variable], nullptr);
                product && liveness_.is_live_after(&block, variable)) {
                product->has_other_uses = true;
            }
        }
    }

    void fuse(const Sum& sum) {
        const auto can_fuse = [&](std::size_t side) {
            return sum.products[side] && !sum.products[side]->has_other_uses;
        };
        if ((!can_fuse(0) && !can_fuse(1)) || sum.products[0] == sum.products[1]) {
            return;
        }
        const std::size_t side = can_fuse(0) ? 0 : 1;
        Expr*& value = sum.statement->value;
        std::array<Variable*, 2>& factors = sum.products[side]->factors;
        for (Variable*& factor : factors) {
            factor = factor ? factor : build_.program().new_variable(function_, value->type);
        }
        std::array operands{build_.get(factors[0]), build_.get(factors[1]), value->operands[1 - side]};
        if (Expr*& subtracted = operands[side == 0 ? 2 : 0]; value->op == Op::Subtract) {
            subtracted = build_.unary(Op::Negate, subtracted);
        }
        value = build_.intrinsic(Intrinsic::Fused, value->type, operands);
    }

    Builder build_;
    Function& function_;
    const Liveness liveness_;
    const std::vector<std::uint32_t> assignments_;
    std::unordered_map<const Expr*, Product> products_;
    // The product that each variable holds, where the walk is.
    std::unordered_map<const Variable*, Product*> holders_;
    std::vector<Sum> sums_;
};

} // namespace

void fuse_products(Program& program, Function& function) {
    if (has_node(function, is_product)) {
        Fuser(program, function).run();
        simplify(program, function);
    }
}

} // namespace cudafy::passes
