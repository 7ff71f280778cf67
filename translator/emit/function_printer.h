// A structured function as C, with #line directives that lead back to the source.
#pragma once

#include "ir/program.h"

namespace cudafy::emit {

struct PrintedFunction {
    std::string prototype;
    std::string definition;
    // As ExpressionPrinter::headers.
    std::set<std::string_view> headers;
};

PrintedFunction print_function(const ir::Function& function, const ir::Symbols& symbols);

} // namespace cudafy::emit
