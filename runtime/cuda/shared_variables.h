// The variables of a program whose kernels are loaded apart, each with its own copy of those that it reads.
// The host sees one more copy, the home. Translated kernels never write a variable, so values only flow from there.
#pragma once

#include "builder/loadable.h"
#include "cuda/unit.h"

#include <map>
#include <mutex>

namespace cudafy::cuda {

// Only `spread` needs the device's lock.
class SharedVariables {
public:
    SharedVariables(Device& device, const PrimaryContext& context, const Module& module, const LoadableCode& code);
    ~SharedVariables();
    SharedVariables(const SharedVariables&) = delete;
    SharedVariables& operator=(const SharedVariables&) = delete;

    // Made when it is first asked for, which may compile.
    std::optional<Variable> home(const std::string& symbol);
    // Gives a new unit's copies their values, after all the writes that are queued. It is kept as long as this is.
    void join(std::shared_ptr<const Unit> unit, std::span<const std::string_view> symbols);
    void spread(Address address, std::size_t bytes, Stream stream);

private:
    struct Copies {
        std::optional<Variable> home;
        std::vector<Variable> in_kernels;
    };

    Variable allocate_zeros(std::size_t bytes);

    Device& device_;
    const PrimaryContext& context_;
    const Module& module_;
    const LoadableCode& code_;
    // Never held during a compile.
    std::mutex mutex_;
    std::map<std::string, Copies> variables_;
    std::vector<std::shared_ptr<const Unit>> units_;
    std::vector<Address> allocations_;
};

} // namespace cudafy::cuda
