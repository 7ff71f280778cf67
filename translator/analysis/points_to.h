// Where each pointer of a function may lead. It tells apart neither the fields of a variable nor the points in time,
// and knows a call by its function's Accesses.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

// Any stands for global memory too, since a pointer that comes from a caller may be to any of the others.
enum class AddressSpace : std::uint8_t { Local, Shared, Static, Any };

class PointsTo {
public:
    explicit PointsTo(const Function& function, std::span<const Field* const> watched = {});

    const Accesses& accesses() const { return accesses_; }
    // Where the function, itself or through a pointer that it lends, stores to what can only be a static field.
    const std::vector<Location>& static_writes() const { return static_writes_; }
    AddressSpace space_of(const Expr& pointer);
    // No other thread writes there during a launch: it is a variable, a static field or a restricted array.
    bool is_unshared(const Expr& pointer);

    // About pointers to the variable `storage`, direct or through other variables.
    bool leads_to(const Variable* holder, const Variable* storage) const;
    bool is_returned(const Variable* storage) const { return reach(returned_).contains(place_of(storage)); }
    // The function or a callee puts one where it cannot be followed.
    bool is_stored(const Variable* storage) const { return reach(stored_).contains(place_of(storage)); }
    // Whether it points somewhere, and only to what the caller gave, or only to the function's own variables.
    bool is_callers(const Expr& pointer);
    bool is_own(const Expr& value);

private:
    Place place_of(const Variable* variable) const { return first_variable_ + variable->id; }
    bool is_variable(Place place) const { return place >= first_variable_; }
    // Where the pointers that are kept in these places point.
    Places behind(const Places& places) const;
    // With all that they lead to.
    Places reach(Places places) const;

    void note(Places& list, const Places& places) const;
    void keep(const Places& value);
    void hold(Place variable, const Places& value);
    void lose(const Places& value);
    void write(const Places& address);
    void store(const Places& address, const Places& value);

    void visit(const Statement& statement);
    // These give what the value may point to.
    Places visit(const Expr& expr);
    Places visit_call(const Expr& call);
    Places visit_intrinsic(const Expr& expr);
    Places visit_unknown_code(const Expr& expr);

    const Function& function_;
    std::span<const Field* const> watched_;
    Place first_variable_;
    // For each variable, where its pointers may point.
    std::vector<Places> contents_;
    Places returned_;
    Places stored_;
    Accesses accesses_;
    std::vector<Location> static_writes_;
    Location location_;
    bool has_grown_ = false;
};

// Sets the `accesses` of the functions, which must include all that they call. It is quickest with callees first.
void find_accesses(std::span<Function* const> functions, std::span<const Field* const> watched = {});

} // namespace cudafy::ir
