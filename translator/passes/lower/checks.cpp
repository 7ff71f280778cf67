#include "lower/checks.h"

namespace cudafy::passes {
namespace {

using namespace ir;

class CheckSplitter {
public:
    CheckSplitter(Builder& build, const Expr& check) : build_(build), check_(check) {}

    std::optional<SplitCheck> run() {
        Expr* result = check_.op == Op::Element ? element() : check_.op == Op::Intrinsic ? intrinsic() : nullptr;
        return result ? std::optional(SplitCheck{std::move(requirements_), result}) : std::nullopt;
    }

private:
    Expr* operand(std::size_t index) const { return build_.clone(check_.operands[index]); }

    Requirement& require(Expr* condition) {
        return requirements_.emplace_back(condition, check_.site, build_.zero(long_type()), build_.zero(long_type()));
    }

    Expr* element() {
        const std::size_t rank = check_.operands.size() / 2;
        for (std::size_t axis = 1; axis <= rank; ++axis) {
            const Type* type = integer_type(std::max(check_.operands[axis]->type->size, 4U), false);
            Requirement& bound = require(build_.binary(Op::Less, build_.convert(type, operand(axis)),
                                                       build_.convert(type, operand(axis + rank))));
            bound.index = build_.convert(long_type(), operand(axis));
            bound.length = build_.convert(long_type(), operand(axis + rank));
            bound.dimension = static_cast<std::uint32_t>(axis - 1);
        }
        return build_.unchecked(check_);
    }

    Expr* intrinsic() {
        switch (check_.intrinsic) {
        case Intrinsic::Check:
        case Intrinsic::Require: require(operand(0)); return build_.boolean(true);
        case Intrinsic::CheckedAdd: return arithmetic(Intrinsic::AddFits, Op::Add);
        case Intrinsic::CheckedSubtract: return arithmetic(Intrinsic::SubtractFits, Op::Subtract);
        case Intrinsic::CheckedMultiply: return arithmetic(Intrinsic::MultiplyFits, Op::Multiply);
        case Intrinsic::CheckedConvert: return conversion();
        case Intrinsic::CheckedDivide: return division(Op::Divide);
        case Intrinsic::CheckedRemainder: return division(Op::Remainder);
        case Intrinsic::CheckedRange: return range();
        default: return nullptr;
        }
    }

    Expr* arithmetic(Intrinsic fits, Op op) {
        require(build_.intrinsic(fits, bool_type(), {operand(0), operand(1)}));
        return build_.binary(op, operand(0), operand(1));
    }

    Expr* conversion() {
        require(build_.intrinsic(Intrinsic::ConvertFits, bool_type(), {operand(0), build_.zero(check_.type)}));
        const bool is_signed = check_.type->is_signed();
        Expr* whole = check_.operands[0]->type->is_float()
                          ? build_.intrinsic(is_signed ? Intrinsic::ToLong : Intrinsic::ToULong,
                                             integer_type(8, is_signed), {operand(0)})
                          : operand(0);
        return build_.convert(check_.type, whole);
    }

    Expr* division(Op op) {
        const auto differs = [&](std::size_t index, std::int64_t from) {
            return build_.binary(Op::NotEqual, operand(index), build_.constant(check_.type, from));
        };
        require(differs(1, 0));
        if (check_.type->is_signed()) {
            Site overflow = *check_.site;
            overflow.exception = std::exchange(overflow.next_exception, {});
            overflow.number = overflow.number ? std::optional(*overflow.number + 1) : std::nullopt;
            require(build_.binary(Op::Or, differs(1, -1), differs(0, INT64_MIN >> (64 - 8 * check_.type->size)))).site =
                build_.program().keep(overflow);
        }
        return build_.binary(op, operand(0), operand(1));
    }

    Expr* range() {
        Expr* room = build_.binary(Op::Subtract, build_.convert(long_type(), operand(1)), operand(2));
        Expr* signs = build_.binary(Op::Or, operand(2), operand(3));
        require(build_.binary(Op::And, build_.binary(Op::GreaterOrEqual, signs, build_.zero(long_type())),
                              build_.binary(Op::LessOrEqual, operand(3), room)));
        return build_.make(Op::Offset, check_.type, {operand(0), operand(2)});
    }

    Builder& build_;
    const Expr& check_;
    std::vector<Requirement> requirements_;
};

} // namespace

std::optional<SplitCheck> split_check(Builder& build, const Expr& check) {
    return CheckSplitter(build, check).run();
}

} // namespace cudafy::passes
