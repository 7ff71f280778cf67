// The subcommands. Each prints its result, and returns the exit status or throws an Error.
#pragma once

#include "builder/build.h"

namespace cudafy::cli {

inline constexpr int exit_failure = 1;
inline constexpr int exit_usage = 2;

struct BuildArguments {
    BuildRequest request;
    // Beside the assembly when empty.
    std::string output;
    std::string dependency_file;
    // As the C# compiler's PathMap.
    std::string path_map;
    // Only what could never work at run time is then an error, and all messages are in the form that IDEs show.
    bool is_build_step = false;
    bool quiet = false;
};

struct BindArguments {
    std::string source;
    // Standard output when empty.
    std::string output;
    std::string csharp_namespace;
    std::string class_name;
    // The shared library to build, or empty.
    std::string library;
    std::string dependency_file;
    std::vector<std::string> macros;
    std::vector<std::string> link_arguments;
    // Its include folders, architectures and compiler are used.
    BuildRequest target;
};

enum class InspectView : std::uint8_t { Summary, Json, Source, Ptx };

int build(const BuildArguments& arguments);
int bind(const BindArguments& arguments);
// `stage` is empty for the CUDA C.
int translate(const BuildRequest& request, const std::string& stage);
int inspect(const std::string& path, InspectView view);
int verify(const std::string& path);
int devices(bool json);
int doctor();
int cache(bool clear);

// Parses the arguments that follow the program's name, and runs the subcommand.
int run(const std::vector<std::string>& arguments);
// The same for `cudafycl <assembly> [-arch=sm_20] [-cdfy]`.
int run_old_form(const std::vector<std::string>& arguments);

} // namespace cudafy::cli
