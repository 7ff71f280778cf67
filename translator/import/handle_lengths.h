// A handle from Allocate or CopyToDevice is an empty array on the host, so a loop up to its Length does nothing.
#pragma once

#include "metadata/assembly.h"
#include "metadata/method_body.h"

#include <map>
#include <optional>

namespace cudafy::import {

using metadata::Token;

class HandleLengths {
public:
    explicit HandleLengths(const metadata::Assembly& file) : file_(file) {}

    // Whether those of the method's instructions are seen to use one.
    bool are_used(const metadata::MethodBody& body, std::size_t first, std::size_t end);

private:
    bool makes_handle(const metadata::Instruction& instruction);
    std::map<Token, bool> scan_fields();
    bool holds_handle(Token field);
    bool gives_handle(const metadata::MethodBody& body, std::size_t index);
    bool gives_length(const metadata::MethodBody& body, std::size_t index);

    const metadata::Assembly& file_;
    // For each field that the assembly stores to, whether that is always a new handle.
    std::optional<std::map<Token, bool>> fields_;
};

} // namespace cudafy::import
