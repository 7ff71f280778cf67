// Turns a device's fault record into the message of the exception that the host sees.
#pragma once

#include "manifest/fault_record.h"
#include "module/module.h"

#include <span>

namespace cudafy::host {

// `launched` holds the indices of the kernels that ran since the record was last seen empty.
std::string fault_message(const FaultRecord& record, const Module& module, std::span<const std::uint32_t> launched);

} // namespace cudafy::host
