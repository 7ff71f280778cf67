// Reads the literal values that a type's static constructor gives its fields, without running it.
#pragma once

#include "clr/layouts.h"

namespace cudafy::import {

using namespace clr;

struct InitialValue {
    // Of an array; empty for a scalar.
    std::vector<std::int32_t> lengths;
    // The number or the elements, if they are literals.
    std::optional<std::vector<std::uint8_t>> bytes;
    std::optional<std::u16string> text;
    // Of an array of literal arrays or strings: the bytes of each.
    std::vector<std::vector<std::uint8_t>> rows;
    // Of a delegate that captures nothing.
    const Method* target = nullptr;
    // Of an array: no other field of the type is given the same one.
    bool is_its_own = false;
};

// A field that is missing from the result is computed, or never assigned.
std::map<Token, InitialValue> read_static_initializer(const ClrType& type, TypeSystem& types, Members& members,
                                                      Layouts& layouts, ir::Program& program);

} // namespace cudafy::import
