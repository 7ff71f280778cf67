// What is known so far of the kernel or loop that is being imported. It only grows, and the code that asked about it
// is imported again when it has.
#pragma once

#include "clr/layouts.h"

#include <algorithm>

namespace cudafy::import {

using namespace clr;

using FieldKey = std::pair<const ClrType*, Definition>;
inline FieldKey key_of(const FieldRef& field) {
    return {field.owner, field.definition};
}

inline bool add_once(TypeList& list, const ClrType* type) {
    const bool is_new = std::ranges::count(list, type) == 0;
    if (is_new) {
        list.push_back(type);
    }
    return is_new;
}

class Root {
public:
    // Each changes how code that never asks is imported, so such a root shares no function with another.
    enum class Mode : std::uint8_t {
        // A static array is captured like any other, since it may be written or have a second name.
        CapturesArrays,
        // The operand of a `throw` is evaluated.
        MakesExceptions,
        HasGraph,
    };

    // Where a field lives that a loop may change in a captured object.
    enum class Sharing : std::uint8_t { None, Alone, WithItsObject };

    Root() = default;
    Root(bool is_loop, TypeList parameters)
        : is_loop_(is_loop), classes_(parameters), parameters_(std::move(parameters)) {}

    std::size_t revision() const { return revision_; }
    bool was_consulted() const { return was_consulted_; }
    const TypeList& all_classes() const { return classes_; }
    bool needs_own_code() const { return !modes_.empty(); }
    Root& consult() {
        was_consulted_ = true;
        return *this;
    }

    bool is_loop() { return consult().is_loop_; }
    // The real types of all that a reference may point to. For a value, an array or a delegate that is a box.
    const TypeList& classes() { return consult().classes_; }
    const TypeList& made() { return consult().made_; }
    const TypeList& thrown() { return consult().thrown_; }
    // Of a kernel: the classes of the objects that it is given, which do not say what they are.
    const TypeList& parameters() { return consult().parameters_; }

    void note_class(const ClrType* type) { revision_ += add_once(classes_, type) ? 1 : 0; }
    void note_made(const ClrType* type);
    void note_thrown(const ClrType* type) { revision_ += add_once(thrown_, type) ? 1 : 0; }

    bool has(Mode mode) const { return modes_.contains(mode); }
    void set(Mode mode) { revision_ += consult().modes_.insert(mode).second ? 1 : 0; }

    Sharing sharing(const FieldRef& field) const;
    void share(const FieldRef& field, Sharing sharing);
    // Whether what is captured with that real type must be in the graph, as a reference to it may be stored there.
    bool is_referred_to(const ClrType* type) const { return referred_to_.contains(type); }
    void refer_to(const ClrType* type) { revision_ += consult().referred_to_.insert(type).second ? 1 : 0; }

private:
    bool is_loop_ = false;
    bool was_consulted_ = false;
    std::size_t revision_ = 0;
    TypeList classes_;
    TypeList parameters_;
    TypeList made_;
    TypeList thrown_;
    std::set<Mode> modes_;
    std::map<FieldKey, Sharing> shared_;
    std::set<const ClrType*> referred_to_;
};

// A field whose address each thread gets from its kernel.
struct BoundField {
    FieldRef field;
    // Of a struct that has only that field.
    ir::Global* global = nullptr;
};

} // namespace cudafy::import
