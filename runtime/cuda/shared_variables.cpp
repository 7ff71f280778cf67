#include "cuda/shared_variables.h"

#include <algorithm>

namespace cudafy::cuda {

SharedVariables::SharedVariables(Device& device, const PrimaryContext& context, const Module& module,
                                 const LoadableCode& code)
    : device_(device), context_(context), module_(module), code_(code) {}

SharedVariables::~SharedVariables() {
    for (const Address address : allocations_)
        context_.bind().free(address);
}

Variable SharedVariables::allocate_zeros(std::size_t bytes) {
    const Driver& api = context_.bind();
    Variable memory{.size = bytes};
    check(api.allocate(&memory.address, bytes), "allocate a variable");
    allocations_.push_back(memory.address);
    check(api.fill_async(memory.address, 0, bytes, nullptr), "clear a variable");
    return memory;
}

std::optional<Variable> SharedVariables::home(const std::string& symbol) {
    const auto info = std::ranges::find(module_.manifest.variables, symbol, &VariableInfo::symbol);
    if (info == module_.manifest.variables.end())
        return std::nullopt;
    std::unique_lock lock(mutex_);
    std::optional<Variable>& home = variables_[symbol].home;
    if (!home && info->needs_live_value)
        home = allocate_zeros(std::max<std::size_t>(declared_size(*info), info->type.size));
    if (home)
        return home;
    lock.unlock();
    const auto holder = std::make_shared<const Unit>(context_, code_.variable(*info), module_);
    lock.lock();
    if (!home) {
        units_.push_back(holder);
        home = holder->variable(symbol);
    }
    return home;
}

void SharedVariables::join(std::shared_ptr<const Unit> unit, std::span<const std::string_view> symbols) {
    const std::lock_guard lock(mutex_);
    const Unit& kept = *units_.emplace_back(std::move(unit));
    for (const std::string_view name : symbols) {
        const std::string symbol(name);
        const std::optional<Variable> copy = kept.variable(symbol);
        if (!copy)
            continue;
        Copies& copies = variables_[symbol];
        copies.in_kernels.push_back(*copy);
        // The default stream is ordered with all others. With no home, nothing was ever written.
        if (const std::optional<Variable>& home = copies.home) {
            check(context_.bind().copy_async(copy->address, home->address, std::min(copy->size, home->size), nullptr),
                  "copy a variable");
        }
    }
}

void SharedVariables::spread(Address address, std::size_t bytes, Stream stream) {
    const std::lock_guard lock(mutex_);
    for (const auto& [symbol, copies] : variables_) {
        if (!copies.home || address - copies.home->address >= copies.home->size)
            continue;
        const std::size_t offset = address - copies.home->address;
        for (const Variable& copy : copies.in_kernels) {
            if (offset < copy.size)
                device_.copy_on_device(copy.address + offset, address, std::min(bytes, copy.size - offset), stream);
        }
    }
}

} // namespace cudafy::cuda
