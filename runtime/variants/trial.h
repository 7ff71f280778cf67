// Finds the fastest form for one kind of launch, by timing the program's own launches. Candidates are sifted as they
// are compiled, then those near the fastest are, and the last few take turns with the form that they would replace.
#pragma once

#include "variants/kernel_forms.h"

namespace cudafy::variants {

class Trial {
public:
    Trial(KernelForms& forms, LaunchKind kind, Form incumbent, std::optional<Recipe> its_recipe);

    struct Turn {
        Form form = 0;
        bool is_timed = false;
    };
    // For the launch that the forms are looking at.
    Turn next_turn();
    void note_launch(Form form);
    void note_time(Form form, double seconds);

    struct Outcome {
        Form form = 0;
        // None for a built form.
        std::optional<Recipe> recipe;
        std::string reason;
        // If not, nothing could be compiled, and a later run may do better.
        bool has_compared = false;
    };
    // Once `next_turn` has found it.
    const std::optional<Outcome>& outcome() const { return outcome_; }

private:
    enum class Stage : std::uint8_t { First, Nearby, Final };
    struct Entrant {
        std::optional<Recipe> recipe;
        // None until its compile has started.
        std::optional<Form> form;
        std::size_t launches = 0;
        // In rising order.
        std::vector<double> times;
        bool is_out = false;

        double median() const { return times[times.size() / 2]; }
        // Half the range of the middle half.
        double spread() const { return (times[times.size() * 3 / 4] - times[times.size() / 4]) / 2; }
    };

    void enter(const std::vector<Recipe>& recipes);
    bool is_ready(Entrant& entrant);
    std::size_t wanted_times() const;
    Entrant& leader();
    void end_stage();
    void decide();

    KernelForms& forms_;
    const LaunchKind kind_;
    Stage stage_ = Stage::First;
    // The first is the incumbent.
    std::vector<Entrant> entrants_;
    double seconds_ = 0;
    Form leading_;
    std::optional<Outcome> outcome_;
};

} // namespace cudafy::variants
