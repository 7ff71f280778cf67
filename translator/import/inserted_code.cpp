// GThread.InsertCode, which pastes the user's CUDA C into a function.
#include "import/intrinsics.h"

#include <charconv>

namespace cudafy::import {
namespace {

// Inserted code stands inside a function, so it cannot include the headers that these words call for.
constexpr std::pair<const char*, const char*> header_words[] = {
    {"cuC", "complex"}, {"cuFloatComplex", "complex"}, {"cuDoubleComplex", "complex"}, {"curand", "xorwow"}};

std::string as_code(std::string_view text) {
    std::string code;
    for (const char c : text) {
        code += c == '{' ? "{{" : std::string(1, c);
    }
    return code;
}

// A variable is given by its address, so that the code can assign it; an array by its pointer.
std::string add_item(Writer& writer, const Value& item, std::vector<ir::Expr*>& operands) {
    if (const std::u16string* text = item.literal()) {
        return as_code(to_utf8(*text));
    }
    if (!item.is_runtime() && item.kind != Value::Kind::Boxed) {
        refuse_use(item);
    }
    ir::Expr* value = writer.build.clone(item.expr);
    operands.push_back(value->type->is_array()                             ? writer.build.member(value, 0)
                       : item.place && item.place->op == ir::Op::AddressOf ? writer.build.clone(item.place)
                                                                           : value);
    const bool is_variable = !value->type->is_array() && operands.back() != value;
    return fmt::format("{{{}{}}}", is_variable ? "*" : "", operands.size() - 1);
}

std::string expand(Writer& writer, std::string_view format, const Values& items, std::vector<ir::Expr*>& operands) {
    std::string code;
    while (!format.empty()) {
        if (format.starts_with("{{") || format.starts_with("}}")) {
            code += as_code(format.substr(0, 1));
            format.remove_prefix(2);
        } else if (format[0] == '{') {
            const std::size_t close = format.find('}');
            std::size_t index = items.size();
            if (close == std::string_view::npos ||
                std::from_chars(format.data() + 1, format.data() + close, index).ptr != format.data() + close ||
                index >= items.size()) {
                refuse(Problem::LiteralNeeded,
                       "InsertCode's format has a '{{' that names none of its {} arguments (write '{{{{' for a brace)",
                       items.size());
            }
            code += add_item(writer, items[index], operands);
            format.remove_prefix(close + 1);
        } else {
            code += format[0];
            format.remove_prefix(1);
        }
    }
    return code;
}

} // namespace

Value import_inserted_code(Writer& writer, const Method&, const Values& arguments) {
    const std::u16string* literal = arguments[0].literal();
    if (!literal) {
        refuse(Problem::LiteralNeeded, "InsertCode's text is not known when translating");
    }
    const std::string text = to_utf8(*literal);
    std::vector<ir::Expr*> operands;
    const Value& last = arguments.back();
    ir::Foreign foreign{.code = last.kind == Value::Kind::Objects ? expand(writer, text, *last.items, operands)
                                                                  : as_code(text),
                        .is_statement = true};
    for (const auto& [word, header] : header_words) {
        if (foreign.code.find(word) != std::string::npos) {
            foreign.headers.emplace_back(header);
        }
    }
    writer.function.has_inserted_code = true;
    return writer.hold(
        writer.build.foreign(writer.context.program.keep(std::move(foreign)), ir::void_type(), operands));
}

} // namespace cudafy::import
