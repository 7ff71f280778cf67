// How great a polynomial can be, given facts about its symbols. The answer is a formula in the launch's values, found
// by putting a bound in the place of each symbol, the latest first.
#pragma once

#include "analysis/polynomial.h"

#include <deque>
#include <functional>

namespace cudafy::ir {

// A formula that is made when it is first needed. Null stands for zero, which as a condition always holds.
struct Deferred {
    std::function<Formula()> make;
    Formula value = never;
};

// That `base + slack >= 0`. With an unknown slack it says nothing.
struct Fact {
    Polynomial base;
    Deferred* slack = nullptr;
};

// The facts that hold at a place in the code. Null has none.
struct Context {
    Fact fact;
    const Context* outer = nullptr;
    std::uint32_t depth = 0;
};

class Bounds {
public:
    explicit Bounds(LaunchMaths& launch_maths) : maths(launch_maths) {}

    LaunchMaths& maths;

    Symbol new_symbol();
    // One that holds wherever its latest symbol has a value.
    void add(Fact fact);
    const Context* with(const Context* context, Fact fact);
    static const Context* shared_by(const Context* first, const Context* second);

    Deferred* defer(std::function<Formula()> make) { return &deferred_.emplace_back(Deferred{std::move(make)}); }
    Formula get(Deferred* deferred);

    Formula most(const Polynomial& value, const Context* context);
    Formula least(const Polynomial& value, const Context* context) { return maths.negate(most(-value, context)); }
    // Conditions.
    Formula is_not_negative(const Polynomial& value, const Context* context);
    Formula is_unreachable(const Context* context);

private:
    Formula eliminate(const Polynomial& value, const Context* context);
    Formula eliminate_by(const Fact& fact, const Polynomial& value, const Context* context);
    // A guess, which a condition must then confirm.
    bool seems_positive(const Polynomial& coefficient);

    // By symbol.
    std::vector<std::vector<Fact>> facts_{1};
    std::deque<Context> contexts_;
    std::deque<Deferred> deferred_;
    std::map<std::pair<Polynomial, const Context*>, Formula> known_;
    int depth_ = 0;
};

} // namespace cudafy::ir
