#include "cuda/driver.h"

#include "platform/library.h"
#include "support/error.h"

#include <type_traits>

namespace cudafy::cuda {
namespace {

struct LoadedDriver {
    Driver functions;
    std::string problem;
};

std::string describe(const Driver& api, Result result) {
    const char* name = nullptr;
    const char* text = nullptr;
    if (api.error_name(result, &name) != success || api.error_text(result, &text) != success)
        return fmt::format("CUDA error {}", result);
    return fmt::format("{} ({})", name, text);
}

LoadedDriver load_driver() {
    std::string reason;
    std::string ignored;
    auto library = platform::Library::open("libcuda.so.1", reason);
    if (!library)
        library = platform::Library::open("/usr/lib/wsl/lib/libcuda.so.1", ignored);
    if (!library)
        return {.problem = fmt::format("no NVIDIA driver was found ({})", reason)};

    Driver api;
    const char* missing = nullptr;
    const auto find = [&](auto& function, const char* symbol) {
        function = library->function<std::remove_reference_t<decltype(*function)>>(symbol);
        if (function == nullptr)
            missing = symbol;
    };
#define CUDAFY_FUNCTION(name, symbol, ...) find(api.name, #symbol);
#include "cuda/driver.def"
    if (missing != nullptr)
        return {.problem = fmt::format("the NVIDIA driver is older than CUDA 12.0 (it lacks {})", missing)};
    if (const Result result = api.init(0); result != success)
        return {.problem = fmt::format("the NVIDIA driver did not start: {}", describe(api, result))};
    return {.functions = api};
}

const LoadedDriver& loaded_driver() {
    // Never destroyed, since other threads may still use a device while the process ends.
    static const auto* const loaded = new LoadedDriver(load_driver());
    return *loaded;
}

// After these, the driver fails every call in the context.
bool is_sticky(Result result) {
    return result == error_illegal_address || result == error_launch_timeout || result == error_assert ||
           (result >= error_hardware_stack && result <= error_launch_failed);
}

} // namespace

const std::string& driver_problem() {
    return loaded_driver().problem;
}

const Driver& driver() {
    return loaded_driver().functions;
}

void fail_with(Result result, std::string_view action) {
    if (is_sticky(result)) {
        fail(ErrorKind::Host,
             "An earlier kernel crashed on the GPU: {}. The driver refuses further work from this process. To find "
             "the line, run with CUDAFY_DEVICE=emulator CUDAFY_EMULATOR=check.",
             describe(driver(), result));
    }
    fail(ErrorKind::Host, "Could not {}: {}.", action, describe(driver(), result));
}

OwnedStream make_stream(unsigned flags) {
    Handle stream = nullptr;
    check(driver().create_stream(&stream, flags), "create a stream");
    return OwnedStream(stream);
}

OwnedEvent make_event(unsigned flags) {
    Handle event = nullptr;
    check(driver().create_event(&event, flags), "create an event");
    return OwnedEvent(event);
}

OwnedPinned make_pinned(std::size_t bytes) {
    void* pointer = nullptr;
    if (const Result result = driver().allocate_pinned(&pointer, bytes, pinned_portable); result != success)
        fail_with(result, fmt::format("allocate {} bytes of pinned host memory", bytes));
    return OwnedPinned(pointer);
}

} // namespace cudafy::cuda
