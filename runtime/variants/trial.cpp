#include "variants/trial.h"

#include "pipeline/specialise.h"
#include "variants/background.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace cudafy::variants {
namespace {

constexpr std::size_t sifting_times = 3;
constexpr std::size_t final_times = 9;
constexpr std::size_t most_finalists = 3;
// Over the leader's time.
constexpr double hopeless = 1.5;
constexpr double close = 1.1;
constexpr double least_gain = 0.01;
// A form's first launch may take this much longer than its others.
constexpr double warm_up_seconds = 1e-3;
// Of timed launches. A slow kernel gets fewer candidates and fewer turns.
constexpr double sifting_seconds = 4;
constexpr double final_seconds = 2;

} // namespace

Trial::Trial(KernelForms& forms, LaunchKind kind, Form incumbent, std::optional<Recipe> its_recipe)
    : forms_(forms), kind_(std::move(kind)), entrants_{{its_recipe, incumbent}}, leading_(incumbent) {
    enter(first_recipes(forms.function, kind_));
}

void Trial::enter(const std::vector<Recipe>& recipes) {
    for (const Recipe& recipe : recipes) {
        if (std::ranges::count(entrants_, std::optional(recipe), &Entrant::recipe) == 0)
            entrants_.push_back({recipe});
    }
}

bool Trial::is_ready(Entrant& entrant) {
    if (!entrant.form && !entrant.is_out) {
        if (std::shared_ptr<void> place = take_background_place())
            entrant.form = forms_.add(kind_, *entrant.recipe, std::move(place));
    }
    if (entrant.is_out || !entrant.form || !forms_.is_loaded(*entrant.form))
        return false;
    entrant.is_out = entrant.recipe && !forms_.suits(*entrant.form);
    return !entrant.is_out;
}

std::size_t Trial::wanted_times() const {
    return stage_ == Stage::Final && seconds_ < final_seconds ? final_times : sifting_times;
}

Trial::Turn Trial::next_turn() {
    Entrant* next = nullptr;
    bool is_stage_over = true;
    for (Entrant& entrant : entrants_) {
        if (is_ready(entrant) && entrant.launches < wanted_times() &&
            (next == nullptr || entrant.launches < next->launches))
            next = &entrant;
        is_stage_over &= entrant.is_out || entrant.times.size() >= wanted_times();
    }
    const bool is_late = stage_ != Stage::Final && seconds_ > sifting_seconds && &leader() != entrants_.data();
    if (!is_stage_over && !is_late)
        return next != nullptr ? Turn{*next->form, true} : Turn{leading_};
    end_stage();
    return outcome_ ? Turn{outcome_->form} : next_turn();
}

void Trial::note_launch(Form form) {
    ++std::ranges::find(entrants_, std::optional(form), &Entrant::form)->launches;
}

void Trial::note_time(Form form, double seconds) {
    Entrant& timed = *std::ranges::find(entrants_, std::optional(form), &Entrant::form);
    // The launch may be of a stage that was cut short.
    if (timed.times.size() == timed.launches)
        return;
    timed.times.insert(std::ranges::upper_bound(timed.times, seconds), seconds);
    seconds_ += seconds;
    if (stage_ == Stage::Final || leader().times.empty())
        return;
    leading_ = *leader().form;
    for (Entrant& entrant : entrants_) {
        const double allowance = entrant.times.size() == 1 ? warm_up_seconds : 0;
        entrant.is_out |=
            !entrant.times.empty() && entrant.times.front() - allowance > hopeless * leader().times.front();
    }
}

// The least time is the one that noise has spoiled least.
Trial::Entrant& Trial::leader() {
    return *std::ranges::min_element(entrants_, {}, [](const Entrant& entrant) {
        return entrant.is_out || entrant.times.empty() ? HUGE_VAL : entrant.times.front();
    });
}

void Trial::end_stage() {
    const Entrant best = leader();
    if (stage_ == Stage::Final || best.times.empty())
        return decide();
    if (std::exchange(stage_, Stage::Nearby) == Stage::First && seconds_ <= sifting_seconds)
        return enter(nearby_recipes(forms_.function, kind_, best.recipe.value_or(Recipe())));
    stage_ = Stage::Final;
    seconds_ = 0;
    std::erase_if(entrants_, [&](const Entrant& entrant) { return &entrant != entrants_.data() && !entrant.form; });
    std::sort(entrants_.begin() + 1, entrants_.end(), [](const Entrant& a, const Entrant& b) {
        return std::tuple(a.is_out, a.times.empty(), a.times) < std::tuple(b.is_out, b.times.empty(), b.times);
    });
    for (std::size_t place = 0; place < entrants_.size(); ++place) {
        Entrant& entrant = entrants_[place];
        entrant.is_out |= place > 0 && (place > most_finalists || entrant.times.empty() ||
                                        entrant.times.front() > close * best.times.front());
        if (!entrant.is_out) {
            entrant.launches = 0;
            entrant.times.clear();
        }
    }
}

void Trial::decide() {
    const Entrant& incumbent = entrants_.front();
    const auto median = [](const Entrant& entrant) {
        return entrant.is_out || entrant.times.empty() ? HUGE_VAL : entrant.median();
    };
    const Entrant& best = *std::ranges::min_element(entrants_, {}, median);
    const bool has_compared = std::any_of(entrants_.begin() + 1, entrants_.end(),
                                          [](const Entrant& entrant) { return !entrant.times.empty(); });
    const bool gains = &best != &incumbent && !incumbent.times.empty() &&
                       (incumbent.is_out ||
                        best.median() + best.spread() + incumbent.spread() < (1 - least_gain) * incumbent.median());
    const Entrant& winner = gains ? best : incumbent;
    outcome_ = {*winner.form, winner.recipe,
                gains
                    ? fmt::format("it took {:.3g} ms against {:.3g} ms", 1e3 * best.median(), 1e3 * incumbent.median())
                : has_compared ? "no candidate was faster by more than the spread of the times"
                               : "no candidate could be made",
                has_compared};
}

} // namespace cudafy::variants
