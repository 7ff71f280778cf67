// Writes the C# through which a program uses a .cu file.
#pragma once

#include "handwritten/source.h"

namespace cudafy::handwritten {

struct BindingOptions {
    // Without its folder.
    std::string file_name;
    // Empty for none.
    std::string csharp_namespace;
    // Empty for one made from the file's name.
    std::string class_name;
    // The shared library that holds the host functions, as DllImport names it.
    std::string library;
    // The module as a .cdfy file holds it. It goes into the C#, so that the program needs no file.
    std::string module_text;
};

// One static class with a typed launcher for each kernel, the structs and enums, and a P/Invoke declaration for each
// extern "C" host function. What cannot be bound is named in a comment, with the reason.
std::string write_bindings(const Description& description, const BindingOptions& options);

} // namespace cudafy::handwritten
