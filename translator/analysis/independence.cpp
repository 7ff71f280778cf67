#include "analysis/independence.h"

#include "ir/call_graph.h"
#include "ir/flow.h"

namespace cudafy::ir {
namespace {

constexpr std::size_t most_pairs = 2000;

bool is_barrier(const Statement& statement) {
    return statement.value && statement.value->is(Intrinsic::SyncThreads);
}

// For each access, the barriers after which it can be the case that none has come since. 0 is the kernel's start.
std::vector<std::set<std::size_t>> find_phases(const Function& kernel, std::span<const Access> accesses) {
    std::vector<std::set<std::size_t>> at_start(kernel.blocks.size());
    const auto after = [&](const Block* block, std::size_t statements) {
        std::set<std::size_t> phases = at_start[block->id];
        for (std::size_t i = 0; i < statements; ++i) {
            phases = is_barrier(block->statements[i]) ? std::set{(i + 1) * kernel.blocks.size() + block->id} : phases;
        }
        return phases;
    };
    at_start[0] = {0};
    for (bool changed = true; std::exchange(changed, false);) {
        for (const Block* block : kernel.blocks) {
            for (const std::size_t phase : after(block, block->statements.size())) {
                for (const Block* target : block->exit.targets) {
                    changed |= at_start[target->id].insert(phase).second;
                }
            }
        }
    }
    std::vector<std::set<std::size_t>> phases;
    for (const Access& access : accesses) {
        phases.push_back(after(access.block, access.statement));
    }
    return phases;
}

// Two accesses, by threads that may differ, to one element.
class Meeting {
public:
    Meeting(Ranges& ranges, const Access& first, const Access& second)
        : ranges_(ranges), maths_(ranges.maths), first_(first), second_(second) {}

    Formula is_harmless(std::span<const Intrinsic> indices) {
        const Integer& a = first_.pointer.offset;
        const Integer& b = second_.pointer.offset;
        Formula is_one_thread = always;
        for (const Intrinsic which : indices) {
            const Polynomial& index = ranges_.index(which).value;
            is_one_thread = maths_.both(
                is_one_thread, maths_.either(differ_by_less(index, index, 1), settles(index.top(), a.value, b.value)));
        }
        const Formula are_apart = maths_.either(maths_.at_most(most_above(a.value, b.value, first_, second_), -1),
                                                maths_.at_most(most_above(b.value, a.value, second_, first_), -1));
        return maths_.both(maths_.both(ranges_.bounds.get(a.validity), ranges_.bounds.get(b.validity)),
                           maths_.either(is_one_thread, are_apart));
    }

private:
    Formula most_above(const Polynomial& high, const Polynomial& low, const Access& of_high, const Access& of_low) {
        return maths_.add(ranges_.bounds.most(high, of_high.context), ranges_.bounds.most(-low, of_low.context));
    }

    Formula differ_by_less(const Polynomial& a, const Polynomial& b, const Polynomial& limit) {
        const Formula most = maths_.greatest(most_above(a, b, first_, second_), most_above(b, a, second_, first_));
        return maths_.at_most(maths_.add(most, (-limit).formula(maths_)), -1);
    }

    // That the symbol is the same for both if `a` for the first equals `b` for the second.
    Formula settles(Symbol symbol, const Polynomial& a, const Polynomial& b) {
        if (a.is_lost() || b.is_lost() || symbol == Symbol::None) {
            return never;
        }
        const auto [known, is_new] = settled_.try_emplace({symbol, a, b}, never);
        if (is_new && settled_.size() < 200) {
            known->second = maths_.either(settles_directly(symbol, a, b), settles_by_division(symbol, a, b));
        }
        return known->second;
    }

    Formula settles_directly(Symbol symbol, const Polynomial& a, const Polynomial& b) {
        const Polynomial weight = a.coefficient_of(symbol);
        if (weight == 0 || weight != b.coefficient_of(symbol)) {
            return never;
        }
        if (a == b && a.without(symbol).is_uniform()) {
            return maths_.either(maths_.at_least(weight.formula(maths_), 1),
                                 maths_.at_most(weight.formula(maths_), -1));
        }
        // If what is below a stride differs by less than it, the rows are equal and so are the places in them.
        Formula proof = never;
        for (const Polynomial::Term& term : a.terms()) {
            Polynomial stride = a.coefficient_of(term.symbol);
            stride = stride.terms().back().coefficient < 0 ? -stride : stride;
            if (term.symbol == Symbol::None || stride == 1) {
                continue;
            }
            const auto [a_row, a_place] = split(a, stride);
            const auto [b_row, b_place] = split(b, stride);
            proof = maths_.either(
                proof, maths_.both(differ_by_less(a_place, b_place, stride),
                                   maths_.either(settles(symbol, a_row, b_row), settles(symbol, a_place, b_place))));
        }
        return proof;
    }

    static std::pair<Polynomial, Polynomial> split(const Polynomial& index, const Polynomial& stride) {
        Polynomial row;
        for (Polynomial rest = index; rest.top() != Symbol::None; rest = rest.without(rest.top())) {
            const auto [multiple, left] = rest.coefficient_of(rest.top()).divide(stride);
            row = left == 0 ? row + multiple * Polynomial(rest.top()) : row;
        }
        return {row, index - row * stride};
    }

    // A quotient and its remainder settle their dividend.
    Formula settles_by_division(Symbol symbol, const Polynomial& a, const Polynomial& b) {
        Formula proof = never;
        for (const Division& quotient : ranges_.integers.divisions) {
            if (quotient.is_remainder || quotient.result == symbol || a.coefficient_of(quotient.result) == 0) {
                continue;
            }
            for (const Division& remainder : ranges_.integers.divisions) {
                if (remainder.is_remainder && remainder.dividend == quotient.dividend &&
                    remainder.divisor == quotient.divisor) {
                    const Formula are_valid =
                        maths_.both(ranges_.bounds.get(quotient.validity), ranges_.bounds.get(remainder.validity));
                    const Formula are_settled =
                        maths_.both(settles_directly(quotient.result, a, b), settles_directly(remainder.result, a, b));
                    proof = maths_.either(proof, maths_.both(maths_.both(are_valid, are_settled),
                                                             settles(symbol, quotient.dividend, quotient.dividend)));
                }
            }
        }
        return proof;
    }

    Ranges& ranges_;
    LaunchMaths& maths_;
    const Access& first_;
    const Access& second_;
    std::map<std::tuple<Symbol, Polynomial, Polynomial>, Formula> settled_;
};

bool is_own_affair(Function* callee) {
    const Accesses& accesses = *callee->accesses;
    const auto prints = [](const Function* function) {
        return has_node(*function, [](const Expr& node) {
            return node.does(Action::Print) || node.does(Action::Locate) || node.does(Action::Wait) ||
                   node.is(Intrinsic::LaneId);
        });
    };
    const std::vector<Function*> reached = reachable_from(callee);
    return !accesses.synchronizes && (callee->effects & (effect::faults | effect::bad_index)) == 0 &&
           !accesses.read.contains(place::shared) && !accesses.written.contains(place::shared) &&
           std::ranges::none_of(reached, prints) && std::ranges::none_of(reached, &Function::is_recursive);
}

} // namespace

bool has_barrier(const Block* block) {
    return std::ranges::any_of(block->statements, is_barrier);
}

bool must_keep_its_threads(const Function& kernel) {
    std::ptrdiff_t heard = 0;
    for (const Block* block : kernel.blocks) {
        heard -= std::ranges::count_if(block->statements, [](const Statement& statement) {
            return statement.kind == StatementKind::Evaluate && statement.value->does(Action::Atomic);
        });
    }
    const bool is_special = has_node(kernel, [&](const Expr& node) {
        heard += node.does(Action::Atomic) ? 1 : 0;
        return node.op == Op::Foreign || node.op == Op::Invoke ||
               (node.op == Op::Call && !is_own_affair(node.function)) || node.does(Action::Exchange) ||
               node.does(Action::Volatile) || node.does(Action::Print) || node.does(Action::Fence) ||
               node.does(Action::Wait) || (node.does(Action::Barrier) && !node.is(Intrinsic::SyncThreads)) ||
               node.is(Intrinsic::LaneId) || node.is(Intrinsic::DynamicSharedStart);
    });
    return is_special || (heard > 0 && std::ranges::any_of(kernel.blocks, goes_back));
}

Formula are_independent(const Function& kernel, Ranges& ranges, std::span<const Intrinsic> indices) {
    const std::vector<Access>& accesses = ranges.accesses;
    const auto phases = find_phases(kernel, accesses);
    Formula proof = always;
    std::size_t pairs = 0;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
        if (kernel.accesses->written.contains(place::beyond(i))) {
            return never;
        }
    }
    for (std::size_t i = 0; i < accesses.size(); ++i) {
        const Access& write = accesses[i];
        if (!write.writes || write.pointer.is_local()) {
            continue;
        }
        if (write.escapes) {
            return never;
        }
        // A pointer that was not followed leads only to what has escaped, and so is local or never written.
        for (std::size_t j = 0; j < accesses.size() && (write.pointer.variable || write.pointer.global); ++j) {
            const Access& other = accesses[j];
            if (!other.pointer.has_same_root(write.pointer) || (write.atomic && other.atomic) ||
                (other.writes && j < i) ||
                std::ranges::none_of(phases[i], [&](std::size_t phase) { return phases[j].contains(phase); })) {
                continue;
            }
            proof = ++pairs > most_pairs ? never
                                         : ranges.maths.both(proof, Meeting(ranges, write, other).is_harmless(indices));
            if (!ranges.maths.is_likely(proof)) {
                return never;
            }
        }
    }
    return proof;
}

} // namespace cudafy::ir
