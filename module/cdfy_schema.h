// Maps a module to the elements of a .cdfy file and back. CUDAfy.NET's elements are a subset of ours.
#pragma once

#include "module/module.h"
#include "module/xml_archive.h"

namespace cudafy {

// Fills the root element, except for its versions and checksum.
void write_elements(XmlWriter root, const Module& module);

Module read_elements(XmlReader root);

} // namespace cudafy
