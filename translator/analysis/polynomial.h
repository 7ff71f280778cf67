// Sums that are linear in what differs among threads and rounds, with a launch's values in their coefficients.
#pragma once

#include "ir/launch_maths.h"

#include <array>

namespace cudafy::ir {

// A thread's index, a loop's round, or a number of which only bounds are known. One that is made later is greater.
enum class Symbol : std::uint32_t { None };

class Polynomial {
public:
    struct Term {
        Symbol symbol = Symbol::None;
        // In falling order. Zero stands for none.
        std::array<Formula, 4> factors{};
        std::int64_t coefficient = 0;

        auto operator<=>(const Term&) const = default;
    };

    Polynomial() = default;
    Polynomial(std::int64_t constant); // NOLINT(google-explicit-constructor)
    explicit Polynomial(Symbol symbol) : terms_{{symbol, {}, 1}} {}
    Polynomial(Formula value, const LaunchMaths& maths);

    // An operation overflowed or was not linear. So are all that are made from it.
    bool is_lost() const { return is_lost_; }
    static Polynomial lost();

    const std::vector<Term>& terms() const { return terms_; }
    // The greatest in it.
    Symbol top() const { return terms_.empty() ? Symbol::None : terms_.back().symbol; }
    bool is_uniform() const { return !is_lost_ && top() == Symbol::None; }
    std::optional<std::int64_t> constant() const;
    // With Symbol::None, the part that has no symbol.
    Polynomial coefficient_of(Symbol symbol) const;
    Polynomial without(Symbol symbol) const;
    // The terms that are multiples of a divisor of one term, divided by it, and the others.
    std::pair<Polynomial, Polynomial> divide(const Polynomial& divisor) const;
    // Of one that is uniform.
    Formula formula(LaunchMaths& maths) const;

    friend Polynomial operator+(const Polynomial& left, const Polynomial& right);
    friend Polynomial operator*(const Polynomial& left, const Polynomial& right);
    friend Polynomial operator-(const Polynomial& value) { return value * -1; }
    friend Polynomial operator-(const Polynomial& left, const Polynomial& right) { return left + -right; }
    auto operator<=>(const Polynomial&) const = default;

private:
    // Sorts the terms, and joins those that are alike.
    static Polynomial sum_of(std::vector<Term> terms);

    std::vector<Term> terms_;
    bool is_lost_ = false;
};

} // namespace cudafy::ir
