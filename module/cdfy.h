// The .cdfy file, as docs/format.md specifies it.
#pragma once

#include "module/module.h"

#include <string>
#include <string_view>

namespace cudafy {

inline constexpr int cdfy_format_version = 2;

std::string write_cdfy(const Module& module);

// Also takes CUDAfy.NET's files. Throws an Input error, which starts with `name`, for anything else or any damage.
Module read_cdfy(std::string_view bytes, std::string_view name);

Module load_cdfy(const std::string& path);

// Atomic. Returns false, and writes nothing, if that would replace a built module with one that is not.
bool save_cdfy(const Module& module, const std::string& path);

} // namespace cudafy
