#include "builder/handwritten.h"

#include "abi/guard.h"
#include "abi/module_handle.h"
#include "platform/files.h"

using namespace cudafy;
using cudafy::abi::guard;
using cudafy::abi::required;

namespace {

cudafy_module* build(std::string bytes, std::string path, const char* arguments) {
    const HandWrittenRequest request{std::move(bytes), std::move(path),
                                     split_arguments(arguments != nullptr ? arguments : "")};
    return new cudafy_module{build_hand_written(request).module};
}

} // namespace

cudafy_status cudafy_module_from_file(const char* path, const char* arguments, cudafy_module** module) {
    return guard([&] {
        cudafy_module*& result = required(module, "module");
        const std::string file = &required(path, "path");
        result = build(platform::read_file(file), file, arguments);
    });
}

cudafy_status cudafy_module_from_code(const void* bytes, size_t size, const char* arguments, cudafy_module** module) {
    return guard([&] {
        cudafy_module*& result = required(module, "module");
        const char* start = size == 0 ? "" : &required(static_cast<const char*>(bytes), "bytes");
        result = build({start, size}, "", arguments);
    });
}
