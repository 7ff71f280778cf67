#include "host/signature.h"

#include "support/error.h"

#include <algorithm>
#include <cstring>

namespace cudafy::host {
namespace {

// CUDA's limit.
constexpr std::uint64_t most_parameter_bytes = 32764;

const std::string& declared_type(const Parameter& parameter) {
    return parameter.declared_type.empty() ? parameter.type.name : parameter.declared_type;
}

// PTX and cubins do not say which of their 8-byte parameters are pointers.
bool takes_address(const Parameter& parameter) {
    return parameter.passing == Passing::Pointer ||
           (parameter.passing == Passing::Value && parameter.type.kind == ValueKind::Opaque &&
            parameter.type.size == 8);
}

} // namespace

std::string describe_function(const FunctionInfo& function) {
    std::string list;
    for (const Parameter& parameter : function.parameters) {
        if (parameter.passing != Passing::Thread)
            list += fmt::format("{}{} {}", list.empty() ? "" : ", ", declared_type(parameter), parameter.name);
    }
    return fmt::format("{}({})", function.name, list);
}

Signature::Signature(const FunctionInfo& function, DeviceTypes types) : function_(function), types_(types) {
    for (const Parameter& parameter : function.parameters) {
        if (parameter.passing == Passing::Thread)
            continue;
        const bool by_value = parameter.passing == Passing::Value;
        slots_.push_back({&parameter, by_value ? add_c_parameter(parameter.type.size, parameter.type.alignment)
                                               : add_c_parameter(sizeof(Address), sizeof(Address))});
        memory_.push_back({&parameter});
        for (int dimension = 0; parameter.passing == Passing::Array && dimension < parameter.rank; ++dimension)
            add_c_parameter(sizeof(std::int32_t), sizeof(std::int32_t));
    }
    buffer_.resize(size_ / sizeof(Block) + 1);
}

std::uint32_t Signature::add_c_parameter(std::uint32_t size, std::uint32_t alignment) {
    const std::uint64_t step = std::max(alignment, 1U);
    const std::uint64_t offset = (size_ + step - 1) / step * step;
    if (offset + size > most_parameter_bytes) {
        fail(ErrorKind::Host, "The parameters of kernel '{}' take more than the limit of {} bytes.", function_.name,
             most_parameter_bytes);
    }
    if (size == 0)
        fail(ErrorKind::Host, "The module does not give the size of every parameter of kernel '{}'.", function_.name);
    offsets_.push_back(static_cast<std::uint32_t>(offset));
    size_ = static_cast<std::uint32_t>(offset + size);
    return offsets_.back();
}

void Signature::pack(std::span<const cudafy_argument> arguments, const ArrayTable& arrays) {
    if (arguments.size() != slots_.size()) {
        fail(ErrorKind::Host, "Kernel '{}' takes {} argument{}, but was given {}: {}.", function_.name, slots_.size(),
             slots_.size() == 1 ? "" : "s", arguments.size(), describe_function(function_));
    }
    written_variables_.clear();
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        const cudafy_argument& argument = arguments[index];
        Slot& slot = slots_[index];
        if (argument.type != nullptr)
            pack_value(slot, *argument.type, argument.value);
        else if (const Array* array = arrays.find(argument.array))
            pack_array(slot, *array);
        else
            refuse(slot, "is a device array that was freed, or belongs to another device");
    }
}

inline void Signature::note_memory(const Slot& slot, const variants::ArgumentMemory& memory) {
    if (variants::ArgumentMemory& known = memory_[&slot - slots_.data()]; known != memory) {
        known = memory;
        facts_.reset();
    }
}

void Signature::pack_array(Slot& slot, const Array& array) {
    const Parameter& parameter = *slot.parameter;
    if (array.element != slot.element_type) {
        check_element(slot, array);
        slot.element_type = array.element;
    }
    // On a GPU, a misaligned access would end the context.
    const std::uint32_t alignment = parameter.type.alignment;
    if (alignment > 1 && (array.address & (alignment - 1)) != 0)
        refuse(slot, fmt::format("starts at an address that is not a multiple of {}, as its elements need", alignment));

    std::byte* place = place_of(slot);
    std::memcpy(place, &array.address, sizeof array.address);
    if (parameter.passing == Passing::Array) {
        if (array.rank != parameter.rank)
            refuse_type(slot, "a " + array.type_name(), "Cast gives a view of another rank");
        std::memcpy(place + sizeof(Address), array.lengths.data(), array.rank * sizeof(std::int32_t));
    }
    note_memory(slot,
                {&parameter, array.address, array.address + array.bytes(), parameter.type.kind == ValueKind::Class});
    if (array.program != 0 && parameter.written)
        written_variables_.push_back({array.address, array.bytes(), array.program});
}

void Signature::check_element(const Slot& slot, const Array& array) const {
    const Parameter& parameter = *slot.parameter;
    const std::string given = "a device array, " + array.type_name();
    if (parameter.passing != Passing::Array && !takes_address(parameter))
        refuse_type(slot, given, "");
    if (parameter.passing == Passing::Value)
        return;
    // A class parameter takes an instance, and an array of a class takes references.
    if (parameter.type.kind == ValueKind::Class &&
        (array.element->kind == ValueKind::Class) != (parameter.passing == Passing::Array))
        refuse_type(slot, given, "");
    // Hand-written code declares no base classes that we know of.
    for (const Type* type = array.element->base; type != nullptr && !types_.translated; type = type->base) {
        if (!mismatch(*type, parameter.type, types_))
            return;
    }
    if (const auto difference = mismatch(*array.element, parameter.type, types_))
        refuse_type(slot, given, *difference);
}

void Signature::pack_value(Slot& slot, const Type& type, const void* value) {
    const Parameter& parameter = *slot.parameter;
    if (value == nullptr && type.size > 0)
        fail(ErrorKind::Argument, "An argument of kernel '{}' has a type but no value.", function_.name);
    std::byte* place = place_of(slot);
    note_memory(slot, {&parameter});
    if (&type == slot.value_type) {
        std::memcpy(place, value, type.size);
        return;
    }

    const bool is_null = type.kind == ValueKind::Void;
    std::optional<std::string> difference = "";
    if (parameter.passing == Passing::Value) {
        difference = type.kind == ValueKind::Class ? "" : mismatch(type, parameter.type, types_);
        if (!difference && type.size == parameter.type.size) {
            slot.value_type = &type;
            std::memcpy(place, value, type.size);
            return;
        }
        if (convert_number(type, value, parameter.type, place) || pack_nullable(slot, type, value))
            return;
    }
    if (takes_address(parameter) && parameter.type.kind != ValueKind::Class &&
        (is_null || (is_integer(type.kind) && type.size == sizeof(Address)))) {
        const Address none = 0;
        std::memcpy(place, is_null ? &none : value, sizeof(Address));
        note_memory(slot, {.parameter = &parameter, .is_open = true});
        return;
    }
    if (is_null)
        refuse(slot, "is null");
    const bool only_the_value_is_wrong = parameter.passing == Passing::Value && type.kind == ValueKind::Int32 &&
                                         is_integer(parameter.type.kind) && parameter.type.kind != ValueKind::Char;
    refuse_type(slot, "a " + type.name, only_the_value_is_wrong ? "the value does not fit" : difference.value_or(""));
}

// Boxing leaves nothing of a Nullable but its value, or null.
bool Signature::pack_nullable(const Slot& slot, const Type& type, const void* value) {
    const ValueType& wanted = slot.parameter->type;
    const TypeLayout* layout = wanted.name.starts_with("System.Nullable`1[") ? types_.layout_of(wanted) : nullptr;
    if (layout == nullptr || layout->fields.size() != 2)
        return false;
    const FieldLayout& flag = layout->fields[0];
    const FieldLayout& inner = layout->fields[1];
    if (flag.offset >= wanted.size || std::uint64_t{inner.offset} + inner.type.size > wanted.size)
        return false;
    std::byte* place = place_of(slot);
    std::memset(place, 0, wanted.size);
    if (type.kind == ValueKind::Void)
        return true;
    place[flag.offset] = std::byte{1};
    if (mismatch(type, inner.type, types_) || type.size != inner.type.size)
        return convert_number(type, value, inner.type, place + inner.offset);
    std::memcpy(place + inner.offset, value, type.size);
    return true;
}

void Signature::refuse(const Slot& slot, const std::string& problem) const {
    fail(ErrorKind::Host, "Argument {} ('{}') of kernel '{}' {}.", &slot - slots_.data() + 1, slot.parameter->name,
         function_.name, problem);
}

void Signature::refuse_type(const Slot& slot, const std::string& given, const std::string& detail) const {
    const Parameter& parameter = *slot.parameter;
    const bool only_size = parameter.passing == Passing::Value && parameter.type.kind == ValueKind::Opaque;
    refuse(slot, fmt::format("must be {}, but is {}{}{}",
                             only_size ? fmt::format("{} bytes", parameter.type.size) : declared_type(parameter), given,
                             detail.empty() ? "" : ": ", detail));
}

} // namespace cudafy::host
