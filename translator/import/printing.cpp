// Turns a line of text into one call of printf, so that the lines of different threads do not mix.
#include "clr/source_names.h"
#include "import/enums.h"
#include "import/text.h"

#include <algorithm>
#include <charconv>

namespace cudafy::import {
namespace {

using ir::Expr;
using ir::Intrinsic;
using Kind = Value::Kind;

// CUDA's limit.
constexpr std::size_t max_printf_arguments = 32;
constexpr int max_precision = 99;
constexpr int max_integer_digits = 20;
// Of the prelude's Text.
constexpr int max_text_bytes = 520;

const ir::Type* letter_type() {
    return ir::scalar_type(ir::TypeKind::Int8);
}

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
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
            add_conversion(head + letter, value.literal() ? writer_.build.bytes(outline(value)) : characters(value));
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
        ir::Builder& build = writer_.build;
        const bool is_long = arguments_.size() > max_printf_arguments;
        arguments_.insert(arguments_.begin(), build.bytes(format_));
        if (is_long) {
            ir::Variable* line = writer_.new_variable(letter_type(), "line");
            line->count = static_cast<std::uint32_t>(format_.size() + value_bytes_);
            writer_.assign(line, build.zero(line->type), ir::Zeroing::Fresh);
            arguments_.insert(arguments_.begin(), {build.address_of(line), build.integer(line->count)});
            call(Intrinsic::PrintTo);
            arguments_ = {build.bytes("%s"), build.address_of(line)};
        }
        call(Intrinsic::Print);
    }

private:
    void call(Intrinsic printer) {
        ir::Builder& build = writer_.build;
        Expr* call = build.intrinsic(printer, ir::int_type(), arguments_);
        writer_.hold(condition_ ? choice(writer_.read_as(*condition_, ir::bool_type()), call, build.integer(0)) : call);
    }

    Expr* operand(const Value& boxed, const ir::Type* type) {
        return writer_.build.convert(type, writer_.build.clone(boxed.expr));
    }

    Expr* choice(Expr* condition, Expr* then, Expr* otherwise) {
        return writer_.build.make(ir::Op::Select, then->type, {condition, then, otherwise});
    }

    Expr* formatted(Intrinsic formatter, std::initializer_list<Expr*> arguments) {
        return writer_.intrinsic(formatter, writer_.context.program.types.pointer_to(letter_type()), arguments);
    }

    Expr* number_text(const Value& boxed, char letter, int precision) {
        const ir::Type* type = boxed.expr->type;
        return formatted(
            type->is_float() ? Intrinsic::RealText : Intrinsic::IntegerText,
            {operand(boxed, type), writer_.build.constant(letter_type(), letter), writer_.build.integer(precision)});
    }

    void add_conversion(std::string_view conversion, Expr* argument) {
        format_ += conversion;
        arguments_.push_back(argument);
    }

    void add_aligned(const TextPiece& piece, std::string_view conversion, Expr* argument, int most_bytes) {
        value_bytes_ += std::max(most_bytes, std::abs(piece.alignment));
        add_conversion(fmt::format("%{}{}", piece.alignment != 0 ? std::to_string(piece.alignment) : "", conversion),
                       argument);
    }

    void add_text(const TextPiece& piece, Expr* text) { add_aligned(piece, "s", text, max_text_bytes); }

    // Of a string, a char[] or a span of characters.
    Expr* characters(const Value& value) {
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
        return formatted(Intrinsic::StringText,
                         {writer_.build.member(writer_.read(value), 0), writer_.build.member(writer_.read(value), 1)});
    }

    void add_scalar(const TextPiece& piece) {
        const Value& value = piece.value;
        const ir::Type* type = value.expr->type;
        if (type->is_bool()) {
            add_text(piece, choice(operand(value, type), writer_.build.bytes("True"), writer_.build.bytes("False")));
        } else if (value.type->primitive == ElementType::Char) {
            add_text(piece, formatted(Intrinsic::CharText, {operand(value, type)}));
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
        const std::vector<ir::Define> members = enum_members(writer_.context, value.type).members;
        Expr* text = number_text(value, 'G', max_integer_digits);
        for (auto member = members.rbegin(); member != members.rend(); ++member) {
            text = choice(build.binary(ir::Op::Equal, build.clone(value.expr), member->value),
                          build.bytes(member->name), text);
        }
        add_text(piece, text);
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
        Expr* number = operand(value, ir::integer_type(type->size, is_signed));
        if (is_one_of(format.letter, "Bb")) {
            return add_text(piece, formatted(Intrinsic::BinaryText, {number, writer_.build.integer(digits)}));
        }
        const char letter = is_one_of(format.letter, "Xx") ? format.letter : is_signed ? 'd' : 'u';
        add_aligned(piece, (digits > 1 ? fmt::format(".{}", digits) : "") + (type->size == 8 ? "ll" : "") + letter,
                    number, std::max(digits, max_integer_digits) + 1);
    }

    void add_real(const TextPiece& piece, char letter, int precision) {
        add_text(piece, number_text(piece.value, letter, precision));
    }

    Writer& writer_;
    std::optional<Value> condition_;
    std::string format_;
    std::vector<Expr*> arguments_;
    // The most that they can come to.
    std::size_t value_bytes_ = 0;
};

// CUDAfy.NET gave the format to printf as it was, so its programs write %d where .NET has {0}.
bool is_c_format(std::string_view format) {
    const auto starts_hole = [](char brace, char next) { return brace == '{' && next >= '0' && next <= '9'; };
    return format.find('%') != std::string_view::npos &&
           std::ranges::adjacent_find(format, starts_hole) == format.end();
}

void add_c_format(Line& line, std::string_view format, std::span<const TextPiece> items) {
    if (items.size() > max_printf_arguments) {
        refuse(Problem::Format, "A format in C's style takes at most {} values, and one in .NET's any number",
               max_printf_arguments);
    }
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
