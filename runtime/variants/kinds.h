// Sorts a kernel's launches into kinds. Values that repeat become constants of a kind, and one that keeps changing is
// left out, so that the number of kinds that are ever tuned is small.
#pragma once

#include "variants/trial.h"

#include <list>

namespace cudafy::variants {

struct Kind {
    LaunchKind launches;
    // The device's time for them, and for the last that was timed.
    double seconds = 0;
    double seconds_each = 0;
    std::uint64_t count = 0;
    bool has_asked_cache = false;
    // What runs in place of the built forms once it is loaded, and how it was made.
    std::optional<Form> form;
    std::optional<Recipe> recipe;
    std::string reason;
    std::unique_ptr<Trial> trial;
    bool is_settled = false;

    bool has_compiled() const { return form || trial || is_settled; }
};

class Kinds {
public:
    // That of the launch which the forms are looking at, or null if it is never to be tuned.
    std::shared_ptr<Kind> find(const KernelForms& forms);
    // The same, for a launch whose very values have now lasted long.
    std::shared_ptr<Kind> find_exact(const KernelForms& forms);
    std::size_t compiled() const;
    bool may_compile(const Kind& kind) const;

private:
    void merge_oldest();

    // The one that was used last comes first.
    std::list<std::shared_ptr<Kind>> kinds_;
};

} // namespace cudafy::variants
