#include "variants/chooser.h"

#include "pipeline/specialise.h"
#include "variants/background.h"
#include "variants/choices.h"

#include <thread>

namespace cudafy::variants {
namespace {

using namespace std::chrono_literals;

// Of a launch, below which launching itself is most of the time.
constexpr double short_seconds = 15e-6;
constexpr int untimed_short_launches = 1024;
// One with other values might be long, and so counts as this many.
constexpr int weight_of_a_change = 16;

// What a kind of launch must have used for the cache to be asked about it, and for a trial.
constexpr double cache_seconds = 0.001;
constexpr double trial_seconds = 0.1;
constexpr std::uint64_t fewest_launches = 3;

// A program that queues far ahead would have queued everything before a trial could tell it anything.
constexpr double most_queued_seconds = 0.2;
constexpr double unknown_seconds = most_queued_seconds / 16;
// A kernel that waits for the program must not hold it for ever.
constexpr auto longest_hold = 1s;

} // namespace

Chooser::Chooser(const Module& module, const FunctionInfo& function, Program& program, Device& device)
    : forms(module, function, program, device.properties()), device_(device) {}

Chooser::Choice Chooser::choose(Policy policy, LaunchFacts facts, Launch& launch, bool is_recorded) {
    const bool differs = forms.look_at(launch, facts);
    times_next_ = is_next_in_trial_ = false;
    if (differs) {
        kind_.reset();
        repeat_.reset();
        unchanged_seconds_ = 0;
        has_sought_exact_ = false;
    }
    Choice choice;
    if (repeat_ && repeat_->first == policy && (short_launches_ == 0 || --short_launches_ > 0)) {
        choice.form = repeat_->second;
    } else {
        repeat_.reset();
        const bool guesses = policy == Policy::EachRecipe || (policy == Policy::Eager && !has_guessed_);
        choice = guesses ? choose_untimed(policy) : Choice();
        if (choice.form == 0) {
            choice.form = forms.choose_built(policy);
            if (!forms.is_loaded(choice.form))
                choice.wait = forms.load(choice.form);
            else if (policy == Policy::Tuned || policy == Policy::Eager)
                choice = choose_tuned(policy, choice.form, differs, is_recorded);
            else if (policy != Policy::EachRecipe)
                repeat_ = {policy, choice.form};
        }
    }
    if (!choice.wait)
        forms.adapt(choice.form, launch);
    return choice;
}

bool Chooser::can_specialise() {
    return can_specialise_ ? *can_specialise_ : can_specialise_.emplace(forms.can_specialise());
}

Chooser::Choice Chooser::choose_untimed(Policy policy) {
    LaunchKind kind = forms.kind();
    // Merging is then tried however small the launch.
    kind.multiprocessors = policy == Policy::EachRecipe ? 0 : kind.multiprocessors;
    auto& recipes = recipes_[{kind.facts.no_overlap, kind.facts.aligned, kind.inputs}];
    if (recipes.empty() && can_specialise()) {
        for (const Recipe& recipe : first_recipes(forms.function, kind))
            recipes.emplace_back(recipe, std::nullopt);
    }
    for (std::size_t tried = 0; tried < recipes.size(); ++tried, ++next_recipe_) {
        auto& [recipe, form] = recipes[next_recipe_ % recipes.size()];
        form = form ? *form : forms.add(kind, recipe);
        if (!forms.is_loaded(*form))
            return {*form, forms.load(*form)};
        if (!forms.suits(*form))
            continue;
        forms.explain(*form, [&] { return policy == Policy::Eager ? "it is the best guess" : "it is its turn"; });
        if (policy == Policy::Eager) {
            kind_ = kinds_.find(forms);
            kind_->form = form;
            kind_->recipe = recipe;
            kind_->reason = "it is the best guess";
            has_guessed_ = true;
        }
        return {*form};
    }
    has_guessed_ = true;
    return {};
}

Chooser::Choice Chooser::choose_tuned(Policy policy, Form built, bool differs, bool is_recorded) {
    if (forms.function.stored.empty() || can_specialise_ == false) {
        repeat_ = {policy, built};
        return {built};
    }
    collect_times();
    short_launches_ = volume(forms.launch().grid) * volume(forms.launch().block) > short_threads_
                          ? 0
                          : std::max(short_launches_ - (differs ? weight_of_a_change : 0), 0);
    if (short_launches_ > 0) {
        repeat_ = {policy, built};
        return {built};
    }
    if (unchanged_seconds_ > 2 * trial_seconds && !std::exchange(has_sought_exact_, true))
        kind_ = kinds_.find_exact(forms);
    if (!kind_ && !(kind_ = kinds_.find(forms))) {
        repeat_ = {policy, built};
        return {built};
    }
    Kind& kind = *kind_;
    const bool is_loading = kind.form && !forms.is_loaded(*kind.form);
    const bool has_own = kind.form && !is_loading && forms.suits(*kind.form);
    if (has_own || (kind.is_settled && !kind.form))
        forms.explain(has_own ? *kind.form : built, [&] { return kind.reason; });
    Form form = has_own ? *kind.form : built;
    if (is_recorded)
        return {form};
    if (Wait wait = keep_pace())
        return {form, wait};
    if (kind.trial) {
        const Trial::Turn turn = kind.trial->next_turn();
        form = forms.suits(turn.form) ? turn.form : built;
        is_next_in_trial_ = turn.is_timed && form == turn.form;
    }
    const bool was_settled = kind.is_settled;
    advance(kind, form);
    times_next_ = is_next_in_trial_ || (timings_.empty() && (!kind.is_settled || is_loading));
    if (was_settled && !is_loading && (has_sought_exact_ || kind.launches.known == forms.kind().known))
        repeat_ = {policy, form};
    return {form};
}

void Chooser::advance(Kind& kind, Form running) {
    if (kind.is_settled || kind.seconds < cache_seconds || !can_specialise())
        return;
    if (!kind.has_asked_cache) {
        const std::optional<CachedChoice> cached = find_choice(forms, kind.launches);
        std::shared_ptr<void> place = cached && cached->recipe ? take_background_place() : nullptr;
        kind.has_asked_cache = !cached || !cached->recipe || place;
        if (cached && kind.has_asked_cache) {
            kind.form =
                place ? std::optional(forms.add(kind.launches, *cached->recipe, std::move(place))) : std::nullopt;
            kind.reason = cached->reason + " in an earlier run";
            kind.is_settled = true;
        }
    } else if (!kind.trial && kind.seconds >= trial_seconds && kind.count >= fewest_launches &&
               kinds_.may_compile(kind)) {
        // Values that change may have outgrown the first launch's.
        kind.launches.inputs = forms.kind().inputs;
        kind.trial =
            std::make_unique<Trial>(forms, kind.launches, running, kind.form == running ? kind.recipe : std::nullopt);
    } else if (kind.trial && kind.trial->outcome()) {
        const Trial::Outcome outcome = *std::exchange(kind.trial, nullptr)->outcome();
        kind.form = outcome.recipe ? std::optional(outcome.form) : std::nullopt;
        kind.reason = outcome.reason;
        kind.is_settled = true;
        if (outcome.has_compared)
            keep_choice(forms, kind.launches, {outcome.recipe, outcome.reason});
    }
}

void Chooser::run(Form form, const Launch& launch) {
    ++next_recipe_;
    if (!times_next_) {
        forms.code(form)->launch(launch);
    } else {
        Timing timing{spare_stopwatch_ ? std::move(spare_stopwatch_) : device_.make_stopwatch(),
                      kind_,
                      form,
                      is_next_in_trial_,
                      volume(forms.launch().grid) * volume(forms.launch().block),
                      queued_seconds_};
        timing.stopwatch->start(launch.stream);
        forms.code(form)->launch(launch);
        timing.stopwatch->stop(launch.stream);
        timings_.push_back(std::move(timing));
        if (is_next_in_trial_)
            kind_->trial->note_launch(form);
    }
    if (kind_ && !repeat_) {
        ++kind_->count;
        kind_->seconds += kind_->seconds_each;
        unchanged_seconds_ += kind_->seconds_each;
        queued_seconds_ += kind_->seconds_each != 0 ? kind_->seconds_each : last_seconds_.value_or(unknown_seconds);
    }
}

void Chooser::collect_times() {
    for (std::optional<double> seconds; !timings_.empty() && (seconds = timings_.front().stopwatch->read());
         timings_.pop_front()) {
        Timing& timing = timings_.front();
        Kind& kind = *timing.kind;
        if (timing.is_in_trial && kind.trial)
            kind.trial->note_time(timing.form, *seconds);
        // One slow time may be the loading of the code, or a pause of the host's.
        const double sure = std::min(*seconds, std::exchange(last_seconds_, seconds).value_or(0));
        kind.seconds_each = sure < short_seconds && !kind.trial ? 0 : timing.is_in_trial ? *seconds : sure;
        if (*seconds < short_seconds && kinds_.compiled() == 0) {
            short_threads_ = 2 * timing.threads;
            short_launches_ = untimed_short_launches;
        }
        spare_stopwatch_ = std::move(timing.stopwatch);
        held_since_.reset();
    }
}

Wait Chooser::keep_pace() {
    if (timings_.empty() || queued_seconds_ - timings_.front().queued_before < most_queued_seconds)
        return nullptr;
    const auto now = std::chrono::steady_clock::now();
    held_since_ = held_since_.value_or(now);
    return now - *held_since_ < longest_hold ? [] { std::this_thread::sleep_for(500us); } : Wait();
}

} // namespace cudafy::variants
