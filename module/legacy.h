// Brings older .cdfy files up to date: those of format 1, and those of CUDAfy.NET 1.22 to 1.29 and of its fork.
#pragma once

#include "module/module.h"

namespace cudafy {

class XmlReader;

// Such a file holds no layouts and no sizes of constants, so structs and enums come out Opaque, of size 0.
Module read_legacy(XmlReader root);

// Fills in what format 1 did not store. The source stays as it is, so that its images stay current.
void migrate_format_1(Module& module);

// CUDAfy.NET's code for x86, which the old API still lists.
inline bool is_32_bit(const Image& image) {
    return image.key == unusable_key;
}

// Fills in how each parameter is passed from its .NET type name alone, by the old calling convention.
void derive_parameters(FunctionInfo& function);

} // namespace cudafy
