#include "analysis/ranges.h"
#include "optimise/editor.h"
#include "optimise/passes.h"

namespace cudafy::passes {
namespace {

using namespace ir;

constexpr std::int64_t most_shared_bytes = 32 << 10;

// The update that adds a block's total to the array, and the total of no updates.
std::optional<std::pair<Intrinsic, std::int64_t>> total_of(const Expr& update) {
    const Type* type = update.type;
    const auto most = static_cast<std::int64_t>(UINT64_MAX >> (64 - 8 * type->size + (type->is_signed() ? 1 : 0)));
    switch (update.intrinsic) {
    case Intrinsic::AtomicSub: return std::pair(Intrinsic::AtomicAdd, 0);
    case Intrinsic::AtomicAdd:
    case Intrinsic::AtomicOr:
    case Intrinsic::AtomicXor:
    case Intrinsic::InterlockedAdd:
    case Intrinsic::InterlockedOr: return std::pair(update.intrinsic, 0);
    case Intrinsic::AtomicAnd:
    case Intrinsic::InterlockedAnd: return std::pair(update.intrinsic, -1);
    case Intrinsic::AtomicMin: return std::pair(update.intrinsic, most);
    case Intrinsic::AtomicMax: return std::pair(update.intrinsic, type->is_signed() ? ~most : 0);
    default: return std::nullopt;
    }
}

// No thread learns anything from it, and the order of such updates does not show in their result.
bool is_count(const Access& access) {
    return access.is_blind() && access.atomic->type->is_integer() && access.atomic->type->size >= 4 &&
           !access.pointer.is_inside_element && total_of(*access.atomic);
}

class Privatiser {
public:
    Privatiser(Program& program, Function& function, Ranges& ranges)
        : editor_(program, function), function_(function), plan_(*function.plan), ranges_(ranges) {}

    void consider(Variable* array, Formula length) {
        std::vector<const Access*> updates;
        Formula last = Formula::Zero;
        for (const Access& access : ranges_.accesses) {
            if (access.pointer.variable == array) {
                const Integer& offset = access.pointer.offset;
                updates.push_back(&access);
                last = plan_.maths.greatest(last, plan_.maths.when(ranges_.bounds.get(offset.validity),
                                                                   ranges_.bounds.most(offset.value, access.context)));
            }
        }
        const auto is_alike = [&](const Access* update) {
            return is_count(*update) && total_of(*update->atomic) == total_of(*updates[0]->atomic) &&
                   (update->atomic->ordering != Ordering::Fenced || only_counts());
        };
        const Formula used = plan_.maths.least(plan_.maths.add(last, 1), length);
        const std::int64_t count = plan_.maths.in_sample(used);
        const std::int64_t size = array->type->element->size;
        if (updates.empty() || !std::ranges::all_of(updates, is_alike) || count <= 0 || count > room_ / size) {
            return;
        }
        room_ -= count * size;
        plan_.require(plan_.maths.at_most(used, count));
        Global* copy = editor_.program().new_global();
        *copy = {.name = array->name + "InBlock",
                 .type = array->type->element,
                 .storage = Storage::Shared,
                 .count = static_cast<std::uint32_t>(count)};
        const auto [update, start] = *total_of(*updates[0]->atomic);
        plan_.counters.push_back({array, copy, update, start});
        for (const Access* access : updates) {
            access->block->statements[access->statement].value->ordering = Ordering::Relaxed;
        }
    }

    void redirect() {
        for (const PrivateCounters& counters : plan_.counters) {
            rewrite(function_, [&](Expr* node) {
                if (node->is(Intrinsic::AssumeAligned) && node->operands[0]->op == Op::GlobalAddress) {
                    return editor_.boolean(true);
                }
                return node->is_get(counters.array) ? editor_.address_of(counters.copy) : node;
            });
        }
    }

private:
    // A fence has then nothing to order.
    bool only_counts() const {
        return std::ranges::all_of(ranges_.accesses, [](const Access& access) {
            return !access.writes || access.pointer.is_local() || is_count(access);
        });
    }

    Editor editor_;
    Function& function_;
    Plan& plan_;
    Ranges& ranges_;
    std::int64_t room_ = most_shared_bytes;
};

} // namespace

void privatise_counters(Program& program, Function& function) {
    if (!is_reshaped(function) || !function.plan->recipe.privatises) {
        return;
    }
    Plan& plan = *function.plan;
    if (const std::unique_ptr<Ranges> ranges = Ranges::of(function, plan)) {
        Privatiser privatiser(program, function, *ranges);
        for (std::uint32_t index = 0; index < function.parameters.size(); ++index) {
            Variable* array = function.parameters[index];
            const auto is_compared = [&](const Expr& node) {
                return is_comparison(node.op) && node.operands[0]->type->is_pointer();
            };
            if (array->is_array && !has_node(function, is_compared)) {
                privatiser.consider(array, ranges->length_of(index));
            }
        }
        privatiser.redirect();
    }
    if (plan.counters.empty()) {
        plan.give_up();
    }
}

} // namespace cudafy::passes
