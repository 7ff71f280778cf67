#include "emit/data_printer.h"

#include "emit/literals.h"
#include "ir/builder.h"

#include <algorithm>
#include <fmt/core.h>

namespace cudafy::emit {
namespace {

using namespace ir;

constexpr std::size_t line_width = 110;

std::string field_declaration(const Symbols& symbols, const Field& field) {
    return declarator(symbols, field.type, symbols.field_names.at(&field), field.count) + ";";
}

// Double underscores cannot be in any name of the user's.
std::string padding(std::uint32_t bytes, std::uint32_t number) {
    return fmt::format("unsigned char padding__{}[{}];", number, bytes);
}

// The first member covers every byte, so that `{}` clears them all.
std::string overlapping_members(const Symbols& symbols, const Type& type) {
    std::string wrappers;
    std::string text = "    union {\n        " + padding(type.size, 0) + "\n";
    for (const Field& field : type.fields) {
        const std::uint32_t number = field.index + 1;
        const std::string own = field_declaration(symbols, field);
        if (symbols.wrapped_fields.contains(&field)) {
            wrappers += fmt::format("    struct at__{} {{ {} {}; }};\n", number, padding(field.offset, number),
                                    declarator(symbols, field.type, "value__", field.count));
            text += fmt::format("        at__{} {};\n", number, symbols.field_names.at(&field));
        } else {
            text += field.offset == 0
                        ? "        " + own + "\n"
                        : fmt::format("        struct {{ {} {} }};\n", padding(field.offset, number), own);
        }
    }
    return wrappers + text + "    };\n";
}

std::string sequential_members(const Symbols& symbols, const Type& type) {
    std::string text;
    std::uint32_t end = 0;
    for (const Field& field : type.fields) {
        if (follows_padding(type, field)) {
            text += "    " + padding(field.offset - end, field.index + 1) + "\n";
        }
        text += "    " + field_declaration(symbols, field) + "\n";
        end = field.offset + field.size();
    }
    return align_up(end, type.alignment) != type.size ? text + "    " + padding(type.size - end, 0) + "\n" : text;
}

std::string layout_assertion(const Symbols& symbols, const Type& type) {
    const std::string name = symbols.name(&type);
    return fmt::format(
        "static_assert(sizeof({0}) == {1} && alignof({0}) == {2}, \"{0} must have the layout that .NET gives it\");\n",
        name, type.size, type.alignment);
}

std::string print_struct(const Symbols& symbols, const Type& type) {
    const bool is_packed = std::ranges::any_of(type.fields, &Field::misaligned);
    std::uint32_t natural = 1;
    for (const Field& field : type.fields) {
        natural = std::max(natural, is_packed ? 1 : field.type->alignment);
    }
    return fmt::format("{}struct {}{} {{\n{}}};\n{}{}\n", is_packed ? "#pragma pack(push, 1)\n" : "",
                       type.alignment > natural ? fmt::format("alignas({}) ", type.alignment) : "", symbols.name(&type),
                       is_union(type) ? overlapping_members(symbols, type) : sequential_members(symbols, type),
                       is_packed ? "#pragma pack(pop)\n" : "", layout_assertion(symbols, type));
}

std::string row_initializer(const Symbols& symbols, const Global& global) {
    std::string text = " = {";
    std::uint32_t start = 0;
    for (const std::uint32_t length : global.row_lengths) {
        text += fmt::format("\n    {{({}*)&{}[{}], {}}},", symbols.name(global.type->element), global.rows_of->symbol,
                            start, length);
        start += length;
    }
    return text + "\n}";
}

std::string initializer(const Global& global) {
    Program scratch;
    Builder build(scratch);
    std::string text;
    std::size_t line_start = 0;
    for (std::size_t at = 0; at < global.data.size(); at += global.type->size) {
        text += at == 0 ? "" : ",";
        if (text.size() - line_start > line_width) {
            line_start = text.size();
            text += "\n   ";
        }
        text +=
            (at == 0 ? "" : " ") + number_literal(*build.from_bytes(global.type, std::span(global.data).subspan(at)));
    }
    return text.empty() ? "" : global.count != 0 ? " = {" + text + "}" : " = " + text;
}

} // namespace

std::string declarator(const Symbols& symbols, const Type* type, const std::string& name, std::uint32_t count,
                       std::uint32_t alignment) {
    return fmt::format("{}{} {}{}", alignment != 0 ? fmt::format("__align__({}) ", alignment) : "", symbols.name(type),
                       name, count != 0 ? fmt::format("[{}]", count) : "");
}

bool follows_padding(const Type& type, const Field& field) {
    const Field& before = type.fields[std::max(field.index, 1U) - 1];
    const std::uint32_t end = field.index == 0 ? 0 : before.offset + before.size();
    return end != field.offset && (align_up(end, field.type->alignment) != field.offset ||
                                   std::ranges::any_of(type.fields, &Field::misaligned));
}

const Type* named_by(const Type* type) {
    while (type->is_pointer()) {
        type = type->element;
    }
    return type;
}

void print_structs(const Symbols& symbols, Source& source) {
    const auto points = [](const Type* type) { return type->has_pointers && !type->is_native; };
    if (std::ranges::any_of(symbols.structs, points)) {
        for (const Type* type : symbols.structs) {
            if (!type->is_native) {
                source.append(type, "struct " + symbols.name(type) + ";\n");
            }
        }
        source.append(Source::foreign, "\n");
    }
    for (const Type* type : symbols.structs) {
        for (const Field& field : type->fields) {
            source.require(type, named_by(field.type));
        }
        const bool is_dummy = type->layout && type->layout->dummy != Dummy::No;
        if (is_dummy) {
            source.require(type, Source::foreign);
        }
        if (!type->is_native) {
            source.append(type, print_struct(symbols, *type));
        } else if (is_dummy && !type->fields.empty()) {
            source.append(type, fmt::format("static_assert(sizeof({0}) == {1}, "
                                            "\"the dummy {0} must have one size in C# and in CUDA C\");\n\n",
                                            symbols.name(type), type->size));
        }
    }
}

void print_globals(const Symbols& symbols, Source& source) {
    for (const Global* global : symbols.globals) {
        const std::string& name = global->symbol;
        std::string text = fmt::format("{} {}{}{};\n",
                                       global->storage == Storage::Shared     ? "__shared__"
                                       : global->storage == Storage::Constant ? "__constant__"
                                                                              : "__device__",
                                       global->is_const ? "const " : "",
                                       declarator(symbols, global->type, name, global->count, global->alignment),
                                       global->rows_of ? row_initializer(symbols, *global) : initializer(*global));
        for (std::size_t i = 0; symbols.has_foreign_code && global->info && i < global->info->lengths.size(); ++i) {
            text += fmt::format("constexpr int {}Len{} = {};\n", name, i, global->info->lengths[i]);
        }
        source.append(global, text);
        source.require(global, named_by(global->type));
        if (global->rows_of) {
            source.require(global, global->rows_of);
        }
    }
    source.append(Source::foreign, symbols.globals.empty() ? "" : "\n");
}

} // namespace cudafy::emit
