// A cubin is an ELF file with a section ".nv.info.<kernel>" of attributes for each kernel.
#include "handwritten/bytes.h"
#include "handwritten/image.h"
#include "handwritten/symbols.h"
#include "support/error.h"

#include <algorithm>
#include <bit>
#include <map>

namespace cudafy::handwritten {
namespace {

constexpr std::uint16_t cuda_machine = 190;
constexpr std::uint32_t symbol_table_section = 2;
constexpr std::uint8_t object_symbol = 1;
constexpr std::uint8_t function_symbol = 2;
constexpr std::uint8_t entry_flag = 0x10;
constexpr std::uint8_t sized_attribute_format = 4;
constexpr std::uint8_t parameter_attribute = 0x17;
// Used when the parameters take over 4 KB.
constexpr std::uint8_t large_parameter_attribute = 0x45;

struct Section {
    std::uint32_t name, type;
    std::uint64_t flags, address, offset, size;
    std::uint32_t link, info;
    std::uint64_t alignment, entry_size;
};

struct Symbol {
    std::uint32_t name;
    std::uint8_t info, other;
    std::uint16_t section;
    std::uint64_t value, size;
};

struct Slot {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

std::map<std::uint16_t, Slot> read_slots(ByteView attributes) {
    std::map<std::uint16_t, Slot> slots;
    while (!attributes.at_end()) {
        const auto format = attributes.read<std::uint8_t>();
        const auto kind = attributes.read<std::uint8_t>();
        const auto length = attributes.read<std::uint16_t>();
        if (format != sized_attribute_format) {
            continue;
        }
        const ByteView value = attributes.take(length);
        if (kind == parameter_attribute || kind == large_parameter_attribute) {
            const auto packed = value.at<std::uint32_t>(8);
            slots[value.at<std::uint16_t>(4)] = {value.at<std::uint16_t>(6),
                                                 kind == parameter_attribute ? packed >> 18U : packed & 0xFFFFU};
        }
    }
    return slots;
}

std::vector<Parameter> read_parameters(const ByteView& attributes) {
    std::vector<Parameter> parameters;
    std::uint32_t end = 0;
    for (const auto& [ordinal, slot] : read_slots(attributes)) {
        if (ordinal != parameters.size() || slot.size == 0 || slot.offset < end) {
            attributes.damaged("a kernel's parameters are out of order");
        }
        // No alignment is recorded; any that leads to the same offset will do.
        const std::uint32_t alignment = std::bit_ceil(slot.offset - end + 1);
        parameters.push_back(sized_parameter(ordinal, slot.size, alignment));
        end = slot.offset + slot.size;
    }
    return parameters;
}

class CubinReader {
public:
    explicit CubinReader(const ByteView& file) : file_(file) {
        ByteView table = file.from(file.at<std::uint64_t>(0x28));
        for (int count = file.at<std::uint16_t>(0x3C); count > 0; --count) {
            sections_.push_back(table.read<Section>());
        }
        names_ = content_of(section(file.at<std::uint16_t>(0x3E)));
        for (const Section& each : sections_) {
            by_name_[name_of(each)] = &each;
        }
    }

    Manifest read() const {
        Manifest manifest;
        const auto table = std::ranges::find(sections_, symbol_table_section, &Section::type);
        if (table == sections_.end()) {
            file_.damaged("it has no symbol table");
        }
        const ByteView symbol_names = content_of(section(table->link));
        for (ByteView symbols = content_of(*table); !symbols.at_end();) {
            const auto symbol = symbols.read<Symbol>();
            const std::string name(symbol_names.from(symbol.name).read_zero_terminated());
            const int type = symbol.info & 0xF;
            if (type == function_symbol && (symbol.other & entry_flag) != 0 && symbol.section != 0) {
                manifest.functions.push_back(read_kernel(name));
            } else if (type == object_symbol && is_variable(symbol, name)) {
                manifest.variables.push_back(sized_variable(name, static_cast<std::uint32_t>(symbol.size)));
            }
        }
        return manifest;
    }

private:
    const Section& section(std::size_t index) const {
        if (index >= sections_.size()) {
            file_.damaged("a section is missing");
        }
        return sections_[index];
    }

    ByteView content_of(const Section& section) const { return file_.slice(section.offset, section.size); }
    std::string_view name_of(const Section& section) const { return names_.from(section.name).read_zero_terminated(); }

    FunctionInfo read_kernel(const std::string& symbol) const {
        const auto attributes = by_name_.find(".nv.info." + symbol);
        if (attributes == by_name_.end()) {
            file_.damaged("a kernel has no attributes");
        }
        FunctionInfo kernel = kernel_named_by(symbol);
        kernel.parameters = read_parameters(content_of(*attributes->second));
        return kernel;
    }

    bool is_variable(const Symbol& symbol, const std::string& name) const {
        if (symbol.size == 0 || symbol.section >= sections_.size() || name.find('$') != std::string::npos) {
            return false;
        }
        const std::string_view home = name_of(sections_[symbol.section]);
        return home.starts_with(".nv.global") || home == ".nv.constant3";
    }

    ByteView file_;
    ByteView names_;
    std::vector<Section> sections_;
    std::map<std::string_view, const Section*> by_name_;
};

} // namespace

ImageContent read_cubin(std::string_view bytes, const std::string& name) {
    const ByteView file = view_of(bytes, name);
    if (image_kind(bytes) != ImageKind::Cubin || file.at<std::uint16_t>(0x12) != cuda_machine) {
        fail(ErrorKind::Input, "{} is not a cubin. Make one with nvcc -cubin.", name);
    }
    if (file.at<std::uint8_t>(4) != 2) {
        fail(ErrorKind::Input, "{} is a 32-bit cubin, which no current driver loads.", name);
    }
    // The driver is given no length, so all that it will read has to be there.
    file.slice(file.at<std::uint64_t>(0x20), std::size_t{file.at<std::uint16_t>(0x36)} * file.at<std::uint16_t>(0x38));
    // The architecture moved up a byte in version 8 of the ABI.
    const int architecture = file.at<std::uint8_t>(file.at<std::uint8_t>(8) >= 8 ? 0x31 : 0x30);
    return {architecture, CubinReader(file).read()};
}

} // namespace cudafy::handwritten
