// Keeps exceptions from crossing the C ABI: the body of every C function runs inside `guard`.
#pragma once

#include "cudafy/status.h"
#include "support/error.h"

namespace cudafy::abi {

// Leaves the message of the exception being handled for cudafy_last_error.
cudafy_status report_current_exception() noexcept;

template <typename Body>
cudafy_status guard(Body&& body) noexcept {
    try {
        body();
        return CUDAFY_OK;
    } catch (...) {
        return report_current_exception();
    }
}

// What a pointer parameter points to, or an Argument error that names the parameter.
template <typename T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr)
        fail(ErrorKind::Argument, "'{}' is null.", name);
    return *pointer;
}

} // namespace cudafy::abi
