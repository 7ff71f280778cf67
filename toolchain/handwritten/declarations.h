// Cuts tokens into declarations by their brackets alone, so that it works for code that does not parse.
#pragma once

#include "toolchain/outline.h"

#include <cstddef>
#include <span>

namespace cudafy::handwritten {

using Tokens = std::span<const SourceToken>;

struct Declaration {
    Tokens tokens;
    // A function's, from the member initialisers if it has any. Empty for anything else.
    Tokens body;
    // What stands between a class's braces.
    Tokens members;
    bool has_parameters = false;

    // All but the body.
    Tokens head() const { return body.empty() ? tokens : Tokens(tokens.data(), body.data()); }
    // Whether the head has __global__, __device__, __constant__ or the like.
    bool is_for_device() const;
    bool head_has(std::string_view word) const;
};

// Looks through namespaces and extern "C" blocks, whose own tokens are in no declaration, and skips access specifiers.
// What one use of a macro gave stays together, with no body or members.
std::vector<Declaration> split_declarations(Tokens tokens);

} // namespace cudafy::handwritten
