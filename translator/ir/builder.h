// Makes expressions, each in its simplest form.
#pragma once

#include "ir/program.h"

#include <initializer_list>

namespace cudafy::ir {

class Builder {
public:
    explicit Builder(Program& program) : program_(program) {}
    Program& program() const { return program_; }

    // `value` is cut to the type's width.
    Expr* constant(const Type* type, std::int64_t value);
    // The number that the first bytes are.
    Expr* from_bytes(const Type* type, std::span<const std::uint8_t> bytes);
    Expr* real(const Type* type, double value);
    Expr* zero(const Type* type) { return constant(type, 0); }
    Expr* integer(std::int64_t value) { return constant(int_type(), value); }
    Expr* boolean(bool value) { return constant(bool_type(), value ? 1 : 0); }
    Expr* string(std::u16string text);
    Expr* bytes(std::string_view text);
    Expr* function_id(Function* function);
    // From its pointer and lengths. Lower bounds that are not given are 0.
    Expr* array(const Type* type, std::vector<Expr*> parts);
    Expr* lower_bound(Expr* array, std::size_t dimension);

    Expr* get(Variable* variable);
    Expr* address_of(Variable* variable);
    Expr* address_of(Global* global);
    Expr* load(Expr* address) { return make(Op::Load, address->type->element, {address}); }
    Expr* field_address(Expr* address, const Field& field);
    Expr* member(Expr* value, const Field& field);
    Expr* member(Expr* value, std::size_t index) { return member(value, value->type->fields[index]); }

    Expr* unary(Op op, Expr* value) { return make(op, value->type, {value}); }
    Expr* negation(Expr* condition) { return unary(Op::Not, condition); }
    Expr* binary(Op op, Expr* left, Expr* right);
    // Arithmetic that cannot wrap.
    Expr* exact(Op op, Expr* left, Expr* right);
    // The address of an Element, with no check.
    Expr* unchecked(const Expr& element);
    Expr* convert(const Type* type, Expr* value) { return make(Op::Convert, type, {value}); }
    Expr* bit_cast(const Type* type, Expr* value) { return make(Op::BitCast, type, {value}); }
    Expr* pointer_cast(const Type* target, Expr* value) { return bit_cast(program_.types.pointer_to(target), value); }
    Expr* call(Function* function, std::span<Expr* const> arguments);
    Expr* foreign(const Foreign* code, const Type* type, std::span<Expr* const> arguments);
    Expr* intrinsic(Intrinsic which, const Type* type, std::span<Expr* const> arguments, const Site* site = nullptr);
    Expr* intrinsic(Intrinsic which, const Type* type, std::initializer_list<Expr*> arguments = {},
                    const Site* site = nullptr) {
        return intrinsic(which, type, std::span(arguments.begin(), arguments.size()), site);
    }

    Expr* make(Op op, const Type* type, std::span<Expr* const> operands) {
        return fold(program_.new_expr(op, type, operands));
    }
    Expr* make(Op op, const Type* type, std::initializer_list<Expr*> operands) {
        return make(op, type, std::span(operands.begin(), operands.size()));
    }
    Expr* clone(const Expr* expr);

    // A simpler form of a node whose operands are simple already, or the node itself.
    Expr* fold(Expr* expr);

private:
    Program& program_;
};

} // namespace cudafy::ir
