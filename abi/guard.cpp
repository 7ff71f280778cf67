#include "abi/guard.h"

#include "abi/device_bridge.h"
#include "host/fault_message.h"

#include <new>
#include <string>

namespace cudafy::abi {
namespace {

constexpr const char* out_of_memory = "Out of host memory.";

thread_local std::string last_message;
thread_local const char* last_error = "";
thread_local std::shared_ptr<const host::FaultDetails> last_fault;

cudafy_status report(cudafy_status status, const char* message) noexcept {
    try {
        last_message = message;
        last_error = last_message.c_str();
    } catch (const std::bad_alloc&) {
        last_error = out_of_memory;
    }
    return status;
}

cudafy_status status_of(ErrorKind kind) {
    switch (kind) {
    case ErrorKind::Input: return CUDAFY_ERROR_INPUT;
    case ErrorKind::Language: return CUDAFY_ERROR_LANGUAGE;
    case ErrorKind::Compile: return CUDAFY_ERROR_COMPILE;
    case ErrorKind::Host: return CUDAFY_ERROR_HOST;
    case ErrorKind::Argument: return CUDAFY_ERROR_ARGUMENT;
    case ErrorKind::Internal: break;
    }
    return CUDAFY_ERROR_INTERNAL;
}

} // namespace

cudafy_status report_current_exception() noexcept {
    last_fault = nullptr;
    try {
        throw;
    } catch (const host::Fault& fault) {
        last_fault = fault.details();
        return report(CUDAFY_ERROR_HOST, fault.what());
    } catch (const Error& error) {
        return report(status_of(error.kind()), error.what());
    } catch (const std::bad_alloc&) {
        return report(CUDAFY_ERROR_HOST, out_of_memory);
    } catch (const std::exception& error) {
        return report(CUDAFY_ERROR_INTERNAL, error.what());
    } catch (...) {
        return report(CUDAFY_ERROR_INTERNAL, "An unknown exception was thrown.");
    }
}

} // namespace cudafy::abi

const char* cudafy_last_error() {
    return cudafy::abi::last_error;
}

int32_t cudafy_bridge_last_fault(cudafy_bridge_fault* fault) {
    const auto& last = cudafy::abi::last_fault;
    if (last)
        *fault = {last->program, last->exception.c_str(), last->literal.c_str(), last->indices.data(),
                  last->indices.size()};
    return last ? 1 : 0;
}
