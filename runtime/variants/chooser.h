// Chooses the form that each launch of a kernel takes, and times launches while there is something to learn.
#pragma once

#include "variants/kinds.h"

#include <chrono>
#include <map>

namespace cudafy::variants {

class Chooser {
public:
    // All outlive this and its waits.
    Chooser(const Module& module, const FunctionInfo& function, Program& program, Device& device);

    struct Choice {
        Form form = 0;
        // If set, wait and choose again.
        Wait wait;
    };
    // The launch is within the device's limits, and is changed to suit the form. One for a graph is never a trial.
    Choice choose(Policy policy, LaunchFacts facts, Launch& launch, bool is_recorded);
    // Runs what was chosen last.
    void run(Form form, const Launch& launch);

    KernelForms forms;

private:
    struct Timing {
        std::unique_ptr<Stopwatch> stopwatch;
        std::shared_ptr<Kind> kind;
        Form form = 0;
        bool is_in_trial = false;
        double threads = 0;
        // `queued_seconds_` before it.
        double queued_before = 0;
    };

    bool can_specialise();
    Choice choose_tuned(Policy policy, Form built, bool differs, bool is_recorded);
    // The first of the recipes from `next_recipe_` on that the kernel allows.
    Choice choose_untimed(Policy policy);
    void advance(Kind& kind, Form running);
    void collect_times();
    Wait keep_pace();

    Device& device_;
    std::optional<bool> can_specialise_;
    // What the last launch took, if one like it takes the same with no more thought.
    std::optional<std::pair<Policy, Form>> repeat_;

    Kinds kinds_;
    std::shared_ptr<Kind> kind_;
    // The device's time since the launches last differed.
    double unchanged_seconds_ = 0;
    bool has_sought_exact_ = false;
    // Launches of up to so many threads were too short to tune, and are left alone for a while.
    double short_threads_ = 0;
    int short_launches_ = 0;

    bool times_next_ = false;
    bool is_next_in_trial_ = false;
    std::deque<Timing> timings_;
    std::unique_ptr<Stopwatch> spare_stopwatch_;
    std::optional<double> last_seconds_;
    // What all launches so far are thought to take.
    double queued_seconds_ = 0;
    std::optional<std::chrono::steady_clock::time_point> held_since_;

    // By the facts and inputs of a launch, so that one that comes again is not compiled again.
    std::map<std::tuple<bool, bool, std::vector<std::int64_t>>, std::vector<std::pair<Recipe, std::optional<Form>>>>
        recipes_;
    std::size_t next_recipe_ = 0;
    bool has_guessed_ = false;
};

} // namespace cudafy::variants
