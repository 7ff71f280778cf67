// Checks a launch's arguments against a kernel's parameters and lays them out as its C parameters.
#pragma once

#include "host/array_table.h"
#include "host/type_match.h"
#include "variants/facts.h"

namespace cudafy::host {

class Signature {
public:
    Signature(const FunctionInfo& function, DeviceTypes types);

    // Allocates nothing unless it fails. The results below hold until the next call.
    void pack(std::span<const cudafy_argument> arguments, const ArrayTable& arrays);

    std::span<const std::byte> bytes() const { return std::as_bytes(std::span(buffer_)).first(size_); }
    std::span<const std::uint32_t> offsets() const { return offsets_; }
    LaunchFacts facts() { return facts_ ? *facts_ : facts_.emplace(variants::facts_of(memory_)); }
    // The arguments that are variables, and that the kernel may write.
    std::span<const Bytes> written_variables() const { return written_variables_; }

private:
    struct Slot {
        const Parameter* parameter = nullptr;
        std::uint32_t offset = 0;
        // The last types found fit, so that the next launch need not compare them again.
        const Type* value_type = nullptr;
        const Type* element_type = nullptr;
    };
    struct alignas(16) Block {
        std::array<std::byte, 16> bytes;
    };

    std::uint32_t add_c_parameter(std::uint32_t size, std::uint32_t alignment);
    std::byte* place_of(const Slot& slot) { return reinterpret_cast<std::byte*>(buffer_.data()) + slot.offset; }
    void note_memory(const Slot& slot, const variants::ArgumentMemory& memory);
    void pack_array(Slot& slot, const Array& array);
    void check_element(const Slot& slot, const Array& array) const;
    void pack_value(Slot& slot, const Type& type, const void* value);
    bool pack_nullable(const Slot& slot, const Type& type, const void* value);
    [[noreturn]] void refuse(const Slot& slot, const std::string& problem) const;
    [[noreturn]] void refuse_type(const Slot& slot, const std::string& given, const std::string& detail) const;

    const FunctionInfo& function_;
    DeviceTypes types_;
    std::vector<Slot> slots_;
    std::vector<std::uint32_t> offsets_;
    std::vector<Block> buffer_;
    std::uint32_t size_ = 0;
    // For each slot.
    std::vector<variants::ArgumentMemory> memory_;
    // Kept until the memory differs, since most launches repeat the arrays of the last.
    std::optional<LaunchFacts> facts_;
    std::vector<Bytes> written_variables_;
};

// Such as "add(System.Int32 a, System.Int32[] c)", without the GThread.
std::string describe_function(const FunctionInfo& function);

} // namespace cudafy::host
