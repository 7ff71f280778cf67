// Expressions as C. Signed arithmetic that may overflow is done in unsigned, where C defines it to wrap.
#pragma once

#include "ir/program.h"

namespace cudafy::emit {

class ExpressionPrinter {
public:
    // `function` holds the expressions, unless they are constants.
    ExpressionPrinter(const ir::Symbols& symbols, const ir::Function* function)
        : symbols_(symbols), function_(function) {}

    // The prelude files that the text so far needs.
    std::set<std::string_view> headers;

    // For a place where C converts by itself, such as an initialiser.
    std::string value(const ir::Expr& expr) { return print(expr).text; }
    // With exactly the expression's type.
    std::string exact(const ir::Expr& expr) { return cast(print(expr), expr.type).text; }
    // An Assign, Store or Evaluate, without its semicolon.
    std::string statement(const ir::Statement& statement);
    std::string fault(const ir::Site& place);

private:
    struct Code {
        std::string text;
        int precedence = 0;
        // The C type of the text. Where it is not the expression's, converting it to that gives the value.
        const ir::Type* type = nullptr;
    };

    static std::string within(const Code& code, int precedence);
    static std::string beside(const Code& code, ir::Op op, bool is_right);
    Code cast(Code code, const ir::Type* type);
    Code promoted(const ir::Expr& expr);
    Code as_unsigned(const ir::Expr& expr, Code code);
    std::string arguments(std::span<ir::Expr* const> operands, bool is_exact);

    Code print(const ir::Expr& expr);
    Code print_constant(const ir::Expr& expr);
    Code print_conversion(const ir::Expr& expr);
    Code print_unary(const ir::Expr& expr);
    Code print_binary(const ir::Expr& expr);
    Code print_call(const ir::Expr& expr);
    Code print_intrinsic(const ir::Expr& expr);
    Code print_foreign(const ir::Expr& expr);
    Code print_address(const ir::Expr& address);
    Code place(const ir::Expr& address);
    Code named_place(const ir::Expr& address);
    std::string site(const ir::Site& place) const;
    std::string subscript(const ir::Expr& element);
    std::string update(const std::string& target, const ir::Expr& value);

    const ir::Symbols& symbols_;
    const ir::Function* function_;
};

} // namespace cudafy::emit
