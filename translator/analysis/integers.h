// .NET's integers and comparisons, as polynomials and facts about them.
#pragma once

#include "analysis/bounds.h"
#include "ir/expr.h"

namespace cudafy::ir {

// Arithmetic wraps, so an integer is its polynomial only modulo its type's size, and only if `validity` holds.
struct Integer {
    Polynomial value = Polynomial::lost();
    const Type* type = nullptr;
    Deferred* validity = nullptr;
};

struct Condition {
    // A comparison, Not, And, Or, or Constant. A Select is true or false as the one of its parts that was reached.
    Op op = Op::Unknown;
    Integer left;
    Integer right;
    // Each with what holds where it was found.
    std::vector<std::pair<const Condition*, const Context*>> parts;
    bool constant = false;
};

// A test as `room >= 0`, if neither side of its comparison has wrapped. Lost unless it is one of order.
struct Room {
    Polynomial room = Polynomial::lost();
    const Condition* comparison = nullptr;
};
Room room_of(const Condition& test, bool truth);

// A symbol that is the quotient or the remainder of a division, if `validity` holds.
struct Division {
    Polynomial dividend;
    Polynomial divisor;
    Symbol result = Symbol::None;
    const Type* type = nullptr;
    bool is_remainder = false;
    Deferred* validity = nullptr;
};

class Integers {
public:
    explicit Integers(LaunchMaths& launch_maths) : maths(launch_maths), bounds(launch_maths) {}

    LaunchMaths& maths;
    Bounds bounds;
    std::vector<Division> divisions;

    // Of which only the type is known.
    Integer any(const Type* type);
    Integer operate(Op op, const Integer& left, const Integer& right, const Context* context);
    Integer convert(const Integer& value, const Type* type, const Context* context);
    Integer extreme(bool is_least, const Integer& left, const Integer& right, const Context* context);
    Integer one_of(const std::vector<std::pair<Integer, const Context*>>& choices);

    // That it is its polynomial, which then fits its type.
    Formula is_exact(const Integer& integer, const Context* context) { return fits(integer, integer.type, context); }
    Formula fits(const Integer& integer, const Type* type, const Context* context);
    // As a fact's slack, or a validity.
    Deferred* provided(std::function<Formula()> condition);

    const Context* assume(const Condition& condition, bool truth, const Context* context);
    // That the condition is so. `is_not_negative` may show that of a polynomial in its own way.
    using Prover = std::function<Formula(const Polynomial&)>;
    Formula shows(const Condition& condition, bool truth, const Context* context, const Prover& is_not_negative = {});
    // Bounds the rounds of a loop that goes on only while the condition is so.
    void limit_rounds(Symbol round, const Condition& condition, bool truth, const Context* context);

private:
    Integer divide(Op op, const Integer& left, const Integer& right, const Context* context);
    Integer shift_down(const Integer& value, std::int64_t divisor, const Context* context);
    Integer mask(const Integer& left, const Integer& right, const Context* context);
    Integer quotient(const Integer& dividend, const Polynomial& divisor, Deferred* validity);
    Formula exact_formula(const Integer& uniform);
    Formula is_natural(const Integer& integer, const Context* context);
    const Context* assume_order(const Integer& low, const Integer& high, std::int64_t gap, const Context* context);
};

} // namespace cudafy::ir
