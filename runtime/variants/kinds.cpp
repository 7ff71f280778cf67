#include "variants/kinds.h"

#include <algorithm>

namespace cudafy::variants {
namespace {

// That have compiled nothing yet.
constexpr std::size_t most_watched = 8;
// That have compiled something. After the first number, values that have ever differed are left out.
constexpr std::size_t most_exact = 6;
constexpr std::size_t most_compiled = 10;

constexpr InputSet block_inputs = InputSet{7} << block_input;

// Nothing if one variant cannot serve both.
InputSet shared_by(const LaunchKind& first, const LaunchKind& second) {
    InputSet same = first.known & second.known;
    for (std::size_t input = 0; input < first.inputs.size(); ++input)
        same &= ~(InputSet{first.inputs[input] != second.inputs[input]} << input);
    return first.facts == second.facts && (same & block_inputs) == block_inputs ? same : 0;
}

} // namespace

std::size_t Kinds::compiled() const {
    return std::ranges::count_if(kinds_, &Kind::has_compiled);
}

bool Kinds::may_compile(const Kind& kind) const {
    return kind.has_compiled() || compiled() < most_compiled;
}

std::shared_ptr<Kind> Kinds::find(const KernelForms& forms) {
    const auto constants = [&](const std::shared_ptr<Kind>& kind) {
        return forms.is_of(kind->launches) ? std::popcount(kind->launches.known) : 0;
    };
    if (const auto best = std::ranges::max_element(kinds_, {}, constants);
        best != kinds_.end() && constants(*best) > 0) {
        kinds_.splice(kinds_.begin(), kinds_, best);
        return kinds_.front();
    }
    if (compiled() >= most_compiled)
        return nullptr;
    LaunchKind launches = forms.kind();
    for (const std::shared_ptr<Kind>& other : compiled() >= most_exact ? kinds_ : decltype(kinds_)()) {
        const InputSet same = shared_by(launches, other->launches);
        launches.known = same != 0 ? same : launches.known;
    }
    if (kinds_.size() - compiled() >= most_watched)
        merge_oldest();
    return kinds_.emplace_front(std::make_shared<Kind>(Kind{std::move(launches)}));
}

std::shared_ptr<Kind> Kinds::find_exact(const KernelForms& forms) {
    const std::shared_ptr<Kind> found = find(forms);
    const bool is_exact = found && found->launches.known == forms.kind().known;
    return is_exact || compiled() >= most_exact ? found
                                                : kinds_.emplace_front(std::make_shared<Kind>(Kind{forms.kind()}));
}

void Kinds::merge_oldest() {
    const std::shared_ptr<Kind> oldest =
        *std::find_if_not(kinds_.rbegin(), kinds_.rend(), std::mem_fn(&Kind::has_compiled));
    kinds_.remove(oldest);
    const auto shared = [&](const std::shared_ptr<Kind>& kind) {
        return kind->has_compiled() ? 0 : shared_by(kind->launches, oldest->launches);
    };
    const std::shared_ptr<Kind> closest =
        *std::ranges::max_element(kinds_, {}, [&](const auto& kind) { return std::popcount(shared(kind)); });
    if (const InputSet same = shared(closest); same != 0) {
        // It takes the place of all that it now covers.
        closest->launches.known = same;
        closest->has_asked_cache = false;
        kinds_.remove_if([&](const std::shared_ptr<Kind>& kind) {
            return kind != closest && !kind->has_compiled() && shared_by(kind->launches, closest->launches) == same;
        });
    }
}

} // namespace cudafy::variants
