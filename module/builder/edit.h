// Changes to a module that keep its parts consistent.
#pragma once

#include "module/module.h"

namespace cudafy {

// Puts these folders first in the search for included files, and reads those files again.
void add_include_folders(Module& module, const std::vector<std::string>& folders);

// Turns -I arguments into include folders, relative to `working_folder`, so that what they hold is checksummed,
// and drops the arguments that choose a word size, an architecture or the kind of output. The images stay, but are no
// longer current.
void set_options(Module& module, CodeOptions options, const std::string& working_folder);

// Removes the images that are not from the current source and options.
void drop_stale_images(Module& module);

// Leaves the functions with these indices, in this order, and renumbers the lists that point at them.
void keep_functions(Manifest& manifest, const std::vector<std::uint32_t>& indices);

} // namespace cudafy
