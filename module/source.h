// Turns a module's source and the files that it includes into what a compiler takes.
#pragma once

#include "module/module.h"

#include <string>

namespace cudafy {

// The source that runs, or null.
const Source* running_source(const Module& module);

// A GUID, as the old API has it, but the same on every run.
std::string source_id(std::string_view text);

// Whether the source is the translator's own, unedited.
bool is_as_translated(const Module& module);

// Copies into the module the files that its source includes, from beside their includer or from its
// include_folders. A file that is no longer on disk keeps its copy; one never found is left to the compiler.
void gather_included_files(Module& module);

// Whether its hand-written source or a file that it includes now differs on disk. One that is gone does not count.
bool files_changed(const Module& module, const std::vector<std::string>& first_folders);

// Reads no file. Drops byte order marks and defines the old mask-less warp functions if they are used.
// Throws a Compile error if the module has no source, or lacks a dummy's file.
CompileUnit compile_unit(const Module& module);

// Whether it includes headers of the system or the toolkit.
bool has_outside_includes(const CompileUnit& unit);

// A hash of all that decides the compiled code. #line directives count only with line information on.
std::string code_key(const CompileUnit& unit);

// The images that were compiled from the current source and options, or all of them if there is no source.
std::vector<const Image*> current_images(const Module& module);

} // namespace cudafy
