// A kernel's IR as bytes, from which variants are made while a program runs. Only the translator that wrote them reads
// them.
#pragma once

#include "ir/program.h"

namespace cudafy::ir {

struct StoredKernel {
    std::string bytes;
    // Their symbols and numbers are chosen later.
    std::vector<Global*> globals;
    std::vector<const Site*> sites;
};

// With all that it calls. Null if that is recursive, foreign or too large.
std::shared_ptr<const StoredKernel> store_kernel(Program& program, Function& kernel);

// The bytes, with what the program has since called the globals and the sites.
std::string finish_storing(const StoredKernel& stored, const Symbols& symbols);

// Makes the kernel the program's one root.
Function& load_kernel(Program& program, std::string_view bytes);

} // namespace cudafy::ir
