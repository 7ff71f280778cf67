// Maps a module to the elements of a .cdfy file and back. CUDAfy.NET's elements are a subset of ours.
#pragma once

#include "module/module.h"
#include "module/xml_archive.h"

namespace cudafy {

// Fills the root element, except for its versions and checksum.
void write_elements(XmlWriter root, const Module& module);

// Of any format.
Module read_elements(XmlReader root);

// What only CUDAfy.NET's files hold.
struct LegacyElements {
    std::string version;
    bool debug = false;
    bool has_ptx = false;
    bool has_binary = false;
    // The older layouts have one source and one PTX, right under the root.
    std::string source;
    std::string ptx;
};

LegacyElements read_legacy_elements(XmlReader root);

} // namespace cudafy
