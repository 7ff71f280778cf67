// Turns a device's fault record into the exception that the host sees.
#pragma once

#include "manifest/fault_record.h"
#include "module/module.h"
#include "support/error.h"

#include <functional>
#include <memory>
#include <span>

namespace cudafy::host {

// What .NET makes the exception's cause of.
struct FaultDetails {
    std::uint64_t program = 0;
    // As in the FaultSite. Empty if that is not known.
    std::string exception;
    std::string literal;
    // Of the loop's round, if the thread was in one.
    std::vector<std::int64_t> indices;
};

class Fault : public Error {
public:
    explicit Fault(const std::string& message, FaultDetails details = {})
        : Error(ErrorKind::Host, message), details_(std::make_shared<FaultDetails>(std::move(details))) {}
    const std::shared_ptr<const FaultDetails>& details() const { return details_; }

private:
    // Shared, since copying an exception must not throw.
    std::shared_ptr<const FaultDetails> details_;
};

// Gives so many UTF-16 units from device memory as UTF-8, or nothing if they are not there.
using TextReader = std::function<std::string(std::uint64_t address, std::int64_t length)>;

// `launched` holds the indices of the kernels that ran since the record was last seen empty.
Fault describe_fault(const FaultRecord& record, const Module& module, std::uint64_t program,
                     std::span<const std::uint32_t> launched, const TextReader& read_text);

} // namespace cudafy::host
