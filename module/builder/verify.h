// Tells whether a module still stands for what it was made from.
#pragma once

#include "module/module.h"

namespace cudafy {

// What has changed apart from the assemblies: the translator, or an included file. One sentence for each.
// Included files are looked for in `first_folders` before the module's own.
std::vector<std::string> changed_inputs(const Module& module, const std::vector<std::string>& first_folders = {});

// The assemblies that have changed or are missing, judged by their files: those in `folder`, else the recorded ones.
std::vector<std::string> changed_assemblies(const Module& module, const std::string& folder);

} // namespace cudafy
