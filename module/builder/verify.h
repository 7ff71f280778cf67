// Tells whether a module still stands for what it was made from.
#pragma once

#include "module/module.h"

namespace cudafy {

// What has changed apart from the assemblies: the translator, or an included file. One sentence for each.
// Included files are looked for in `first_folders` before the module's own.
std::vector<std::string> changed_inputs(const Module& module, const std::vector<std::string>& first_folders = {});

// An assembly as it is now. A running program knows its MVID, and may have no file for it. Either may be empty.
struct PresentAssembly {
    std::string path;
    std::string mvid;
};

// Judges by the file if there is one, else by the MVID alone.
bool is_unchanged(const SourceAssembly& recorded, const PresentAssembly& present);

// The assemblies that have changed or are missing, judged by their files: those in `folder`, else the recorded ones.
std::vector<std::string> changed_assemblies(const Module& module, const std::string& folder);

} // namespace cudafy
