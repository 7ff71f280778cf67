// Reads the .cdfy files of CUDAfy.NET 1.22 to 1.29 and of its fork.
#pragma once

#include "module/module.h"

namespace cudafy {

class XmlReader;

// Such a file holds no layouts and no sizes of constants, so structs and enums come out Opaque, of size 0.
Module read_legacy(XmlReader root);

// Fills in how each parameter is passed from its .NET type name alone, by the old calling convention.
void derive_parameters(FunctionInfo& function);

} // namespace cudafy
