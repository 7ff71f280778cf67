// Throwing and catching. An exception is mostly no more than its type and its site, and has an object only if the
// program could tell.
#pragma once

#include "import/method_shape.h"
#include "import/writer.h"

namespace cudafy::import {

// A `throw new` that makes no object.
struct Throw {
    ir::Site site;
    // The instruction before which it faults. Those up to there load a captured message.
    std::size_t last = 0;
    bool has_message = false;
};

// `start` is the index of an instruction that has a `thrown_by`. Nothing if the operand must be evaluated.
std::optional<Throw> describe_throw(Writer& writer, const Method& method, const metadata::MethodBody& body,
                                    const MethodShape& shape, std::size_t start);
// For the exception that the instruction makes, if it is a `new`.
std::optional<ir::Site> made_site(Writer& writer, const Method& method, const metadata::MethodBody& body,
                                  const MethodShape& shape, std::size_t index);

// Each ends the writer's block. The last takes a TypeTable::thrown.
void throw_unmade(Writer& writer, const Throw& thrown, const Values& stack);
void throw_object(Writer& writer, const Value& object, std::optional<ir::Site> site);
void resume(Writer& writer, ir::Expr* exception);

// Whether a TypeTable::thrown is of the type, and its object once it is known to be.
ir::Expr* catches(Writer& writer, const Value& exception, const ClrType* type);
Value caught_object(Writer& writer, const Value& exception, const ClrType* type);

// The code uses an instance member of that type.
void note_member_use(Writer& writer, const ClrType* owner);

} // namespace cudafy::import
