// The part of NVRTC that we call, declared here so that building needs no toolkit. A test compares it with nvrtc.h.
#pragma once

#include <cstddef>

namespace cudafy::nvrtc {

using Program = struct ProgramData*;

// Each returns 0 for success.
using Version = int(int* major, int* minor);
using GetNumbers = int(int* numbers);
using CreateProgram = int(Program* program, const char* source, const char* name, int header_count,
                          const char* const* headers, const char* const* header_names);
using DestroyProgram = int(Program* program);
using CompileProgram = int(Program program, int option_count, const char* const* options);
using GetSize = int(Program program, std::size_t* size);
using GetBytes = int(Program program, char* bytes);

} // namespace cudafy::nvrtc
