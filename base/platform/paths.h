// Paths as text, and the process's surroundings.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudafy::platform {

// An absolute `name` replaces the folder.
std::string join_path(std::string_view folder, std::string_view name);
// "." for a bare name.
std::string parent_folder(std::string_view path);
std::string file_name(std::string_view path);
// With its dot, or empty.
std::string file_extension(std::string_view path);
std::string replace_extension(std::string_view path, std::string_view extension);
// Without . and .. parts. Links are not followed.
std::string absolute_path(std::string_view path);
// With links followed, as far as it exists.
std::string real_path(std::string_view path);

// Nothing for a variable that is unset or empty.
std::optional<std::string> environment_variable(const char* name);
// The folders of a variable such as PATH.
std::vector<std::string> search_path(const char* name);
// CUDAFY_CACHE_DIR, or a folder in the user's cache. It may not exist yet; it is empty for a user without a home.
std::string cache_folder();

bool standard_error_is_terminal();

} // namespace cudafy::platform
