#include "ir/expr.h"

#include <zlib.h>

#include <algorithm>
#include <bit>

namespace cudafy::ir {

const OpInfo& op_info(Op op) {
    static constexpr OpInfo table[] = {
#define CUDAFY_OP(name, symbol, precedence) {#name, symbol, precedence},
#include "ir/ops.def"
    };
    return table[static_cast<std::size_t>(op)];
}

std::uint32_t type_id(std::string_view name) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size())) | 1;
}

double Expr::real() const {
    return type->size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

std::optional<Op> opposite(const Expr& comparison) {
    if (comparison.op == Op::Equal || comparison.op == Op::NotEqual) {
        return comparison.op == Op::Equal ? Op::NotEqual : Op::Equal;
    }
    // With a NaN, both a < b and a >= b are false.
    if (!is_comparison(comparison.op) || comparison.operands[0]->type->is_float()) {
        return std::nullopt;
    }
    switch (comparison.op) {
    case Op::Less: return Op::GreaterOrEqual;
    case Op::LessOrEqual: return Op::Greater;
    case Op::Greater: return Op::LessOrEqual;
    default: return Op::Less;
    }
}

bool same_tree(const Expr& left, const Expr& right) {
    return left.op == right.op && left.type == right.type && left.bits == right.bits && left.site == right.site &&
           left.intrinsic == right.intrinsic &&
           std::ranges::equal(left.operands, right.operands,
                              [](const Expr* a, const Expr* b) { return same_tree(*a, *b); });
}

std::size_t node_count(const Expr& expr) {
    std::size_t count = 0;
    for_each_node(expr, [&](const Expr&) { ++count; });
    return count;
}

bool mentions(const Expr& expr, const Variable* variable) {
    return (expr.names_variable() && expr.variable == variable) ||
           std::ranges::any_of(expr.operands, [&](const Expr* operand) { return mentions(*operand, variable); });
}

const Expr& address_root(const Expr& address) {
    const Expr* root = &address;
    while (root->op == Op::FieldAddress || root->op == Op::Element || root->op == Op::Offset ||
           root->op == Op::ByteOffset || (root->op == Op::BitCast && root->operands[0]->type->is_pointer())) {
        root = root->operands[0];
    }
    return *root;
}

Variable* local_object(const Expr& reference) {
    if (reference.op == Op::BitCast || (reference.op == Op::Select && reference.operands[2]->is_constant(0))) {
        return local_object(*reference.operands[reference.op == Op::Select ? 1 : 0]);
    }
    return reference.op == Op::AddressOf && reference.variable->class_id != 0 ? reference.variable : nullptr;
}

std::uint32_t evident_type(const Expr& reference) {
    if (reference.op == Op::BitCast || reference.is(Intrinsic::NotNull) ||
        (reference.op == Op::Select && reference.operands[2]->is_constant(0))) {
        return evident_type(*reference.operands[reference.op == Op::Select ? 1 : 0]);
    }
    if (const Variable* object = local_object(reference)) {
        return object->class_id;
    }
    return reference.type->is_pointer() ? reference.type->element->exact_id : 0;
}

bool is_misaligned(const Expr& address) {
    if (address.op != Op::FieldAddress || address.type->element->alignment == 1) {
        return false;
    }
    const Expr* step = &address;
    while (step->op == Op::FieldAddress && !step->field->misaligned) {
        step = step->operands[0];
    }
    return step->op == Op::FieldAddress;
}

bool fits_signature(Intrinsic intrinsic, const Type* result, std::span<Expr* const> operands) {
    constexpr std::string_view letters = "RIT";
    const Type* bound[letters.size()] = {};
    const auto fits = [&](const Slot& slot, const Type* type) {
        if (slot.is_pointer && !type->is_pointer()) {
            return false;
        }
        type = slot.is_pointer ? type->element : type;
        if (slot.type.size() > 1) {
            return short_name(type->kind) == slot.type;
        }
        const Type*& known = bound[letters.find(slot.type)];
        known = known ? known : type;
        return known == type && (slot.type != "R" || type->is_float()) && (slot.type != "I" || type->is_integer());
    };
    const IntrinsicInfo& info = intrinsic_info(intrinsic);
    return (info.is_variadic ? operands.size() >= info.operands.size() : operands.size() == info.operands.size()) &&
           fits(info.result, result) &&
           std::equal(info.operands.begin(), info.operands.end(), operands.begin(),
                      [&](const Slot& slot, const Expr* operand) { return fits(slot, operand->type); });
}

std::string c_function(const Expr& intrinsic) {
    const bool is_float_maths = intrinsic.does(Action::Maths) && intrinsic.operands[0]->type->size == 4;
    return std::string(intrinsic_info(intrinsic.intrinsic).c_function) + (is_float_maths ? "f" : "");
}

} // namespace cudafy::ir
