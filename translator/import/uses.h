// What the code of a loop's lambdas does with the data that it can reach.
#pragma once

#include "import/context.h"

namespace cudafy::import {

class Uses {
public:
    explicit Uses(std::span<ir::Function* const> bodies);

    std::vector<ir::Function*> functions;
    // Each with the first line that uses it, if one of the user's does.
    std::map<const ir::Field*, ir::Location> fields;
    // In the order of their first use.
    std::vector<ir::Global*> globals;
    bool compares_pointers = false;

    struct Store {
        // Null if it is not evidently to a field.
        const ir::Field* field;
        const ir::Type* type;
    };
    // Of what holds a reference, unless they are to variables.
    std::vector<Store> stores;

    // By any route: a ref, a span or a struct's own method. A pointer that cannot be followed counts too.
    std::vector<const ir::Field*> changed_among(std::span<const ir::Field* const> watched) const;
    // With `or_lose`, also if it keeps a pointer to one where that cannot be followed.
    bool may_change_statics(bool or_lose) const;

private:
    void note(const ir::Expr& node, ir::Location location);
    void note_store(const ir::Expr& address);
    template <typename Test>
    bool any_accesses(std::span<const ir::Field* const> watched, Test test) const;
};

} // namespace cudafy::import
