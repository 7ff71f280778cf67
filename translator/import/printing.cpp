// Turns a line of text into one call of printf, so that the lines of different threads do not mix.
#include "clr/source_names.h"
#include "import/enums.h"
#include "import/text.h"

#include <algorithm>
#include <charconv>

namespace cudafy::import {
namespace {

using Kind = Value::Kind;

// CUDA's limit.
constexpr std::size_t max_printf_arguments = 32;
constexpr int max_precision = 99;

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

// A C string literal, in the code of a Leaf.
std::string quoted_code(std::string_view text) {
    std::string code = "\"";
    for (const unsigned char c : text) {
        code += c == '\n'                        ? "\\n"
                : c == '{'                       ? "{{"
                : c == '"' || c == '\\'          ? std::string{'\\', static_cast<char>(c)}
                : c < ' ' || c > '~' || c == '?' ? fmt::format("\\{:03o}", c)
                                                 : std::string(1, static_cast<char>(c));
    }
    return code + "\"";
}

struct NumberFormat {
    // As the prelude's Number::write takes it, or one of B, D and X.
    char letter = 'G';
    std::optional<int> precision;
};

[[noreturn]] void refuse_format(const TextPiece& piece) {
    refuse(Problem::Format, "The type '{}' cannot be printed in the format '{}' on a device",
           display_name(*piece.value.type), piece.format);
}

NumberFormat parse_format(const TextPiece& piece) {
    const std::string& text = piece.format;
    if (text.empty()) {
        return {};
    }
    int precision = 0;
    char letter = text[0];
    if (text == "0" || (text.starts_with("0.0") && text.find_first_not_of('0', 2) == std::string::npos)) {
        precision = std::max(static_cast<int>(text.size()) - 2, 0);
    } else if (!is_one_of(letter, "BbDdEeFfGgNnPpRrXx")) {
        refuse_format(piece);
    } else if (text.size() > 1) {
        precision = -1;
        precision = std::from_chars(&text[1], &text[text.size()], precision).ptr == &text[text.size()] ? precision : -1;
    }
    if (precision < 0 || precision > max_precision) {
        refuse_format(piece);
    }
    if (is_one_of(letter, "Rr")) {
        return {letter == 'R' ? 'G' : 'g'};
    }
    const bool has_precision = letter == '0' || (text.size() > 1 && (precision != 0 || !is_one_of(letter, "Gg")));
    return {letter, has_precision ? std::optional(precision) : std::nullopt};
}

class Line {
public:
    Line(Writer& writer, std::optional<Value> condition) : writer_(writer), condition_(std::move(condition)) {}

    void add(std::string_view plain) {
        for (const char c : plain) {
            format_.append(c == '%' ? 2 : c == 0 ? 0 : 1, c);
        }
    }

    void add(const TextPiece& piece) {
        const Value& value = piece.value;
        if (value.kind == Kind::Text) {
            std::ranges::for_each(*value.pieces, [&](const TextPiece& inner) { add(inner); });
        } else if (value.kind == Kind::Null || value.literal()) {
            const std::u16string text = value.literal() ? *value.literal() : u"";
            const std::string padding(std::max(std::abs(piece.alignment) - static_cast<int>(text.size()), 0), ' ');
            add(piece.alignment > 0 ? padding + to_utf8(text) : to_utf8(text) + padding);
        } else if (value.kind == Kind::Boxed && !value.expr->type->is_struct()) {
            add_scalar(piece);
        } else {
            add_text(piece, characters(value));
        }
    }

    // `conversion` is printf's own, such as "%-5.2f", without a size: that comes from the value.
    void add_as_c(std::string_view conversion, const TextPiece& piece) {
        const Value& value = piece.value;
        const char letter = conversion.back();
        const std::string head(conversion.substr(0, conversion.size() - 1));
        const ir::Type* type = value.kind == Kind::Boxed ? value.expr->type : ir::void_type();
        if (letter == 's' && type->is_void()) {
            add_conversion(head + letter, value.literal() ? quoted_code(outline(value)) : characters(value));
        } else if (is_one_of(letter, "cdiouxX") && type->is_integral()) {
            const bool is_long = type->size == 8 && letter != 'c';
            add_conversion(head + (is_long ? "ll" : "") + letter,
                           operand(value, is_long ? ir::long_type() : ir::int_type()));
        } else if (is_one_of(letter, "aAeEfFgG") && (type->is_float() || type->is_integer())) {
            add_conversion(head + letter, operand(value, ir::scalar_type(ir::TypeKind::Float64)));
        } else {
            refuse(Problem::Format, "The format's '{}' does not fit its argument", conversion);
        }
    }

    void print() {
        if (format_.empty()) {
            return;
        }
        std::string code = "printf(" + quoted_code(std::exchange(format_, {})) + std::exchange(arguments_, {}) + ")";
        if (condition_) {
            code = fmt::format("(void)({} && {})", operand(writer_.read_as(*condition_, ir::bool_type())), code);
        }
        const ir::Leaf* leaf = writer_.context.program.keep(
            ir::Leaf{std::move(code), ir::effect::reads | ir::effect::writes, std::exchange(header_, {})});
        writer_.hold(writer_.build.leaf(leaf, ir::void_type(), std::exchange(operands_, {})));
        count_ = 0;
    }

private:
    std::string operand(ir::Expr* expr) {
        operands_.push_back(expr);
        return fmt::format("{{{}}}", operands_.size() - 1);
    }

    std::string operand(const Value& boxed, const ir::Type* type) {
        return operand(writer_.build.convert(type, writer_.build.clone(boxed.expr)));
    }

    std::string helper(std::string_view name, std::string_view arguments) {
        header_ = "format";
        return fmt::format("cudafy::{}({}).bytes", name, arguments);
    }

    void add_conversion(std::string_view conversion, std::string_view argument) {
        format_ += conversion;
        arguments_ += fmt::format(", {}", argument);
        if (++count_ == max_printf_arguments) {
            print();
        }
    }

    void add_aligned(const TextPiece& piece, std::string_view conversion, std::string_view argument) {
        add_conversion(fmt::format("%{}{}", piece.alignment != 0 ? std::to_string(piece.alignment) : "", conversion),
                       argument);
    }

    void add_text(const TextPiece& piece, std::string_view code) { add_aligned(piece, "s", code); }

    // Of a string, a char[] or a span of characters.
    std::string characters(const Value& value) {
        if (!value.is_runtime() && value.kind != Kind::Boxed) {
            refuse_use(value);
        }
        const ClrType* type = value.type;
        const auto& fields = value.expr->type->fields;
        const bool is_object = !type || type->primitive == ElementType::Object;
        const bool is_text = is_object || type->primitive == ElementType::String || type->name == "System.Char[]" ||
                             type->name.ends_with("Span`1[System.Char]");
        if (!is_text || fields.size() != 2 || fields[0].type->element != ir::scalar_type(ir::TypeKind::UInt16)) {
            refuse(Problem::Format, "{} cannot be printed on a device, but the numbers in it can",
                   is_object ? "This value" : "The type '" + display_name(*type) + "'");
        }
        const std::string first = operand(writer_.build.member(writer_.read(value), 0));
        return helper("utf8", first + ", " + operand(writer_.build.member(writer_.read(value), 1)));
    }

    void add_scalar(const TextPiece& piece) {
        const Value& value = piece.value;
        const ir::Type* type = value.expr->type;
        if (type->is_bool()) {
            add_text(piece, operand(value, type) + R"( ? "True" : "False")");
        } else if (value.type->primitive == ElementType::Char) {
            add_text(piece, helper("utf8", operand(value, type)));
        } else if (value.type->category == Category::Enum && piece.format != "D" && piece.format != "d") {
            add_enum(piece);
        } else {
            add_number(piece, parse_format(piece));
        }
    }

    void add_enum(const TextPiece& piece) {
        const Value& value = piece.value;
        const Definition& definition = value.type->definition;
        if (!piece.format.empty() || definition.is_standin() || definition.has_attribute("System", "FlagsAttribute")) {
            refuse(Problem::Format, "The names of '{}' cannot be printed on a device, but its number can",
                   display_name(*value.type));
        }
        ir::Builder& build = writer_.build;
        const ir::Type* type = value.expr->type;
        std::string code;
        for (const ir::Define& member : enum_members(writer_.context, value.type).members) {
            code +=
                fmt::format("{} ? {} : ", operand(build.binary(ir::Op::Equal, build.clone(value.expr), member.value)),
                            quoted_code(member.name));
        }
        add_text(piece, code + helper("integer_text", operand(value, type)));
    }

    void add_number(const TextPiece& piece, NumberFormat format) {
        const Value& value = piece.value;
        const ir::Type* type = value.expr->type;
        const bool is_general = is_one_of(format.letter, "Gg");
        const bool is_whole = is_one_of(format.letter, "BbDdXx") || (is_general && !format.precision);
        if (type->is_float() && is_whole) {
            return is_general ? add_real(piece, format.letter, 0) : refuse_format(piece);
        }
        if (!is_whole) {
            return add_real(piece, format.letter, format.precision.value_or(is_one_of(format.letter, "Ee") ? 6 : 2));
        }
        const int digits = std::max(format.precision.value_or(1), 1);
        const bool is_signed = type->is_signed() && is_one_of(format.letter, "DdGg");
        const std::string number = operand(value, ir::integer_type(type->size, is_signed));
        if (is_one_of(format.letter, "Bb")) {
            return add_text(piece, helper("binary_text", fmt::format("{}, {}", number, digits)));
        }
        const char letter = is_one_of(format.letter, "Xx") ? format.letter : is_signed ? 'd' : 'u';
        add_aligned(piece, (digits > 1 ? fmt::format(".{}", digits) : "") + (type->size == 8 ? "ll" : "") + letter,
                    number);
    }

    void add_real(const TextPiece& piece, char letter, int precision) {
        const ir::Type* type = piece.value.expr->type;
        const std::string options = letter == 'G' && precision == 0 ? "" : fmt::format(", '{}', {}", letter, precision);
        add_text(piece, helper(type->is_float() ? "real_text" : "integer_text", operand(piece.value, type) + options));
    }

    Writer& writer_;
    std::optional<Value> condition_;
    std::string format_;
    std::string arguments_;
    std::string header_;
    std::vector<ir::Expr*> operands_;
    std::size_t count_ = 0;
};

// CUDAfy.NET gave the format to printf as it was, so its programs write %d where .NET has {0}.
bool is_c_format(std::string_view format) {
    const auto starts_hole = [](char brace, char next) { return brace == '{' && next >= '0' && next <= '9'; };
    return format.find('%') != std::string_view::npos &&
           std::ranges::adjacent_find(format, starts_hole) == format.end();
}

void add_c_format(Line& line, std::string_view format, std::span<const TextPiece> items) {
    for (std::size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
        line.add(format.substr(0, percent));
        format.remove_prefix(percent);
        const std::size_t size = std::min(format.find_first_not_of("-+ #.0123456789", 1), format.size());
        const std::size_t letter = std::min(format.find_first_not_of("hl", size), format.size());
        if (format.starts_with("%%") || letter == format.size()) {
            line.add("%");
            format.remove_prefix(format.starts_with("%%") ? 2 : 1);
            continue;
        }
        const std::string conversion = std::string(format.substr(0, size)) + format[letter];
        if (items.empty()) {
            refuse(Problem::Format, "The format's '{}' has no argument", conversion);
        }
        line.add_as_c(conversion, items.front());
        items = items.subspan(1);
        format.remove_prefix(letter + 1);
    }
    line.add(format);
}

void add_arguments(Writer& writer, Line& line, const Method& method, const Values& arguments, std::size_t first) {
    const TypeList& types = method.signature.parameters;
    const std::size_t count = arguments.size() - first;
    const bool has_category =
        count == 2 && method.owner->full_name != "System.Console" && types.back()->primitive == ElementType::String;
    if (has_category && !(arguments[first].literal() && is_c_format(outline(arguments[first])))) {
        line.add(TextPiece{arguments.back()});
        line.add(": ");
    } else if (count > 1) {
        if (!arguments[first].literal()) {
            refuse(Problem::LiteralNeeded, "This format is not known when translating");
        }
        const TextPieces items = listed_pieces(writer, method, arguments, first + 1);
        if (const std::string format = outline(arguments[first]); is_c_format(format)) {
            return add_c_format(line, format, items);
        }
        for (const TextPiece& piece : fill_format(writer, *arguments[first].literal(), items)) {
            line.add(piece);
        }
        return;
    }
    for (const TextPiece& piece : count == 0 ? TextPieces() : pieces_of(writer, arguments[first], types[first])) {
        line.add(piece);
    }
}

} // namespace

Value import_print(Writer& writer, const Method& method, const Values& arguments) {
    const bool has_condition = method.name.ends_with("If");
    Line line(writer, has_condition ? std::optional(arguments[0]) : std::nullopt);
    add_arguments(writer, line, method, arguments, has_condition ? 1 : 0);
    line.add(method.name.starts_with("WriteLine") || method.name == "Print" ? "\n" : "");
    line.print();
    return {Kind::Erased};
}

} // namespace cudafy::import
