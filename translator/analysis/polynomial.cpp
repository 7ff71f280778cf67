#include "analysis/polynomial.h"

#include <algorithm>

namespace cudafy::ir {
namespace {

constexpr std::size_t most_terms = 32;

std::optional<Polynomial::Term> product_of(const Polynomial::Term& left, const Polynomial::Term& right) {
    Polynomial::Term product{std::max(left.symbol, right.symbol)};
    std::array<Formula, 2 * std::tuple_size_v<decltype(left.factors)>> factors{};
    std::ranges::merge(left.factors, right.factors, factors.begin(), std::greater());
    std::copy_n(factors.begin(), product.factors.size(), product.factors.begin());
    const bool fits = std::min(left.symbol, right.symbol) == Symbol::None &&
                      factors[product.factors.size()] == Formula::Zero &&
                      !__builtin_mul_overflow(left.coefficient, right.coefficient, &product.coefficient);
    return fits ? std::optional(product) : std::nullopt;
}

} // namespace

Polynomial::Polynomial(std::int64_t constant) : Polynomial(sum_of({{.coefficient = constant}})) {}

Polynomial::Polynomial(Formula value, const LaunchMaths& maths) {
    const std::optional<std::int64_t> known = maths.constant_of(value);
    *this = value == never ? lost() : known ? Polynomial(*known) : sum_of({{Symbol::None, {value}, 1}});
}

Polynomial Polynomial::lost() {
    Polynomial result;
    result.is_lost_ = true;
    return result;
}

Polynomial Polynomial::sum_of(std::vector<Term> terms) {
    std::ranges::sort(terms);
    Polynomial sum;
    for (const Term& term : terms) {
        Term* last = sum.terms_.empty() ? nullptr : &sum.terms_.back();
        if (!last || last->symbol != term.symbol || last->factors != term.factors) {
            sum.terms_.push_back(term);
        } else if (__builtin_add_overflow(last->coefficient, term.coefficient, &last->coefficient)) {
            return lost();
        }
    }
    std::erase_if(sum.terms_, [](const Term& term) { return term.coefficient == 0; });
    const bool fits =
        sum.terms_.size() <= most_terms && std::ranges::count(sum.terms_, INT64_MIN, &Term::coefficient) == 0;
    return fits ? sum : lost();
}

std::optional<std::int64_t> Polynomial::constant() const {
    if (!is_uniform() || (!terms_.empty() && terms_.back().factors[0] != Formula::Zero)) {
        return std::nullopt;
    }
    return terms_.empty() ? 0 : terms_[0].coefficient;
}

Polynomial Polynomial::coefficient_of(Symbol symbol) const {
    Polynomial part;
    part.is_lost_ = is_lost_;
    for (const Term& term : terms_) {
        if (term.symbol == symbol) {
            part.terms_.push_back({Symbol::None, term.factors, term.coefficient});
        }
    }
    return part;
}

Polynomial Polynomial::without(Symbol symbol) const {
    Polynomial rest = *this;
    std::erase_if(rest.terms_, [&](const Term& term) { return term.symbol == symbol; });
    return rest;
}

std::pair<Polynomial, Polynomial> Polynomial::divide(const Polynomial& divisor) const {
    if (is_lost_ || divisor.terms_.size() != 1) {
        return !is_lost_ && (*this == divisor || *this == -divisor)
                   ? std::pair(Polynomial(*this == divisor ? 1 : -1), Polynomial())
                   : std::pair(Polynomial(), *this);
    }
    const Term& by = divisor.terms_[0];
    const std::span by_factors(by.factors.begin(), std::ranges::find(by.factors, Formula::Zero));
    std::vector<Term> multiples;
    Polynomial rest;
    for (const Term& term : terms_) {
        if (term.coefficient % by.coefficient == 0 && std::ranges::includes(term.factors, by_factors, std::greater())) {
            Term& quotient = multiples.emplace_back(Term{term.symbol, {}, term.coefficient / by.coefficient});
            std::ranges::set_difference(term.factors, by_factors, quotient.factors.begin(), std::greater());
        } else {
            rest.terms_.push_back(term);
        }
    }
    return {sum_of(std::move(multiples)), std::move(rest)};
}

Formula Polynomial::formula(LaunchMaths& maths) const {
    Formula sum = is_uniform() ? Formula::Zero : never;
    for (const Term& term : terms_) {
        Formula product = maths.constant(1);
        for (const Formula factor : term.factors) {
            product = factor == Formula::Zero ? product : maths.multiply(product, factor);
        }
        sum = maths.add(sum, maths.multiply(product, maths.constant(term.coefficient)));
    }
    return sum;
}

Polynomial operator+(const Polynomial& left, const Polynomial& right) {
    std::vector<Polynomial::Term> terms = left.terms_;
    terms.insert(terms.end(), right.terms_.begin(), right.terms_.end());
    return left.is_lost_ || right.is_lost_ ? Polynomial::lost() : Polynomial::sum_of(std::move(terms));
}

Polynomial operator*(const Polynomial& left, const Polynomial& right) {
    std::vector<Polynomial::Term> terms;
    for (const Polynomial::Term& first : left.terms_) {
        for (const Polynomial::Term& second : right.terms_) {
            const std::optional<Polynomial::Term> product = product_of(first, second);
            if (!product) {
                return Polynomial::lost();
            }
            terms.push_back(*product);
        }
    }
    return left.is_lost_ || right.is_lost_ ? Polynomial::lost() : Polynomial::sum_of(std::move(terms));
}

} // namespace cudafy::ir
