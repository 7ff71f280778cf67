// The functions on modules that only Cudafy.NET.dll calls. They may change with any release.
// Requests and replies are in the form of wire.h; a reply lasts until the thread's next call.
#pragma once

#include "abi/module_handle.h"
#include "abi/wire.h"

struct cudafy_bytes {
    const char* data;
    size_t size;
};

namespace cudafy::abi {

enum class ModulePart : std::uint8_t { Summary, Functions, Variables, Types, Sources, Images, File };

enum class ModuleEdit : std::uint8_t {
    Identity,
    Options,
    IncludeFolders,
    Sources,
    Functions,
    Variables,
    RemoveImages,
    ReadSignatures,
    Reset,
};

// What a compile does about the images that a module already has.
enum class ImagePolicy : std::uint8_t { IfMissing, Replace, Add };

inline cudafy_bytes reply(std::string bytes) {
    thread_local std::string kept;
    kept = std::move(bytes);
    return {kept.data(), kept.size()};
}

// Writes the lengths of a static array field's live value and returns their number, or 0 if it is null.
using LiveLengths = int(void* context, const char* assembly_path, const char* type, const char* field, int* lengths);
inline constexpr int max_array_rank = 32;

} // namespace cudafy::abi

CUDAFY_API cudafy_status cudafy_bridge_create_module(cudafy_module** module);
CUDAFY_API cudafy_status cudafy_bridge_copy_module(const cudafy_module* module, cudafy_module** copy);
CUDAFY_API cudafy_status cudafy_bridge_translate(const char* request, size_t size,
                                                 cudafy::abi::LiveLengths* live_lengths, void* context,
                                                 cudafy_module** module);
// Gives null if the built module cannot be loaded as a whole.
CUDAFY_API cudafy_status cudafy_bridge_select(const cudafy_module* built, const char* request, size_t size,
                                              cudafy_module** module);
CUDAFY_API cudafy_status cudafy_bridge_describe(const cudafy_module* module, int part, cudafy_bytes* reply);
CUDAFY_API cudafy_status cudafy_bridge_edit(cudafy_module* module, int edit, const char* request, size_t size);
CUDAFY_API cudafy_status cudafy_bridge_compile(cudafy_module* handle, const char* request, size_t size,
                                               cudafy_bytes* reply);
// Takes the folders that are now searched for included files, and replies with what has changed.
CUDAFY_API cudafy_status cudafy_bridge_changed_inputs(const cudafy_module* module, const char* request, size_t size,
                                                      cudafy_bytes* reply);
// Takes a recorded assembly, and then the path and the MVID of the one that the program has loaded.
CUDAFY_API cudafy_status cudafy_bridge_assembly_unchanged(const char* request, size_t size, std::int32_t* unchanged);
// Replies with the module's and the function's index for each kernel of the name, and then with why there is none.
CUDAFY_API cudafy_status cudafy_bridge_find_kernels(const cudafy_module* const* modules, size_t count, const char* name,
                                                    cudafy_bytes* reply);
CUDAFY_API cudafy_status cudafy_bridge_file_checksum(const char* path, std::uint32_t* checksum);
