#include "import/text.h"

#include "import/boxes.h"
#include "import/memory.h"

#include <algorithm>
#include <charconv>

namespace cudafy::import {
namespace {

using Kind = Value::Kind;

constexpr int max_alignment = 1000;

Value text_of(TextPieces pieces) {
    return {.kind = Kind::Text, .pieces = std::make_shared<TextPieces>(std::move(pieces))};
}

const std::u16string& literal_format(const Value& value) {
    if (!value.literal()) {
        refuse(Problem::LiteralNeeded, "This format is not known when translating");
    }
    return *value.literal();
}

TextPiece piece_of(Writer& writer, const Value& value, const ClrType* type) {
    // A span of characters is printed as it is.
    const bool is_number = type && type->is_value_type() && value.is_runtime() && !value.expr->type->has_pointers;
    TextPiece piece{is_number ? box(writer, type, value) : value};
    piece.value.type = piece.value.type ? piece.value.type : type;
    return piece;
}

TextPiece laid_out(TextPiece piece, std::int64_t alignment, std::string format) {
    if (alignment < -max_alignment || alignment > max_alignment || (alignment != 0 && piece.value.pieces)) {
        refuse(Problem::Format, "This value cannot be aligned to {} characters on a device", alignment);
    }
    piece.alignment = static_cast<int>(alignment);
    piece.format = std::move(format);
    return piece;
}

// `hole` is what stands between the braces.
TextPiece fill_hole(std::string_view hole, const TextPieces& items) {
    const std::size_t colon = std::min(hole.find(':'), hole.size());
    std::string head(hole.substr(0, colon));
    std::erase(head, ' ');
    const char* end = head.data() + head.size();
    std::size_t index = items.size();
    int alignment = 0;
    const char* rest = std::from_chars(head.data(), end, index).ptr;
    if (rest != end && *rest == ',') {
        rest = std::from_chars(rest + 1, end, alignment).ptr;
    }
    if (rest != end || index >= items.size()) {
        refuse(Problem::Format, "The format's '{{{}}}' names none of its {} arguments", hole, items.size());
    }
    return laid_out(items[index], alignment, std::string(hole.substr(std::min(colon + 1, hole.size()))));
}

void append_formatted(Writer& writer, const Method& method, const Values& arguments) {
    std::int64_t alignment = 0;
    std::string format;
    for (const Value& option : std::span(arguments).subspan(2)) {
        if (option.is_constant() && option.expr->type->is_integer()) {
            alignment = option.expr->bits;
        } else if (option.kind != Kind::Null) {
            format = to_utf8(literal_format(option));
        }
    }
    arguments[0].pieces->push_back(
        laid_out(piece_of(writer, arguments[1], method.signature.parameters[0]), alignment, std::move(format)));
}

// The compiler's calls are in a straight line, so the order in which they are imported is the one in which they run.
Value build_step(Writer& writer, const Method& method, const Values& arguments) {
    TextPieces& pieces = *arguments[0].pieces;
    if (method.is_constructor()) {
        const bool is_for_assert = method.owner->full_name.ends_with("AssertInterpolatedStringHandler");
        if (!pieces.empty() && !is_for_assert) {
            refuse(Problem::Format, "An interpolated string in a finally block cannot have a condition in it");
        }
        pieces.clear();
        if (is_for_assert) {
            // The host gets only the message's outline, so its values need not be computed.
            store_to(writer, writer.read_pointer(arguments.back(), ir::bool_type()),
                     writer.hold(writer.build.boolean(false)));
        }
    } else if (method.name == "ToStringAndClear") {
        return text_of(std::exchange(pieces, {}));
    } else if (method.name.starts_with("Append") && arguments.size() > 1) {
        append_formatted(writer, method, arguments);
    } else {
        refuse_use(arguments[0]);
    }
    return {Kind::Erased};
}

std::optional<Value> collect_objects(const Method& method, const Values& arguments) {
    constexpr std::uint64_t max_objects = 1024;
    const bool has_number = arguments.size() > 1 && arguments[1].is_constant() &&
                            static_cast<std::uint64_t>(arguments[1].expr->bits) < max_objects;
    Values& items = *arguments[0].items;
    if (has_number && method.name == "InlineArrayElementRef") {
        items.resize(std::max<std::size_t>(items.size(), arguments[1].expr->bits + 1));
        return Value{.kind = Kind::Item, .expr = arguments[1].expr, .items = arguments[0].items};
    }
    if (has_number && method.name == "InlineArrayAsReadOnlySpan") {
        return Value{.kind = Kind::Objects, .items = std::make_shared<Values>(items)};
    }
    return std::nullopt;
}

} // namespace

std::optional<Value> import_text(Writer& writer, const Method& method, const Values& arguments) {
    if (arguments.empty()) {
        return std::nullopt;
    }
    const Value& first = arguments[0];
    const std::string& owner = method.owner->full_name;
    if (first.kind == Kind::Builder) {
        return build_step(writer, method, arguments);
    }
    if (first.kind == Kind::Objects && owner == "<PrivateImplementationDetails>") {
        return collect_objects(method, arguments);
    }
    if (owner == "System.String" && method.name == "Concat") {
        return text_of(listed_pieces(writer, method, arguments, 0));
    }
    if (owner == "System.String" && method.name == "Format") {
        return text_of(fill_format(writer, literal_format(first), listed_pieces(writer, method, arguments, 1)));
    }
    if (owner == "System.String" && method.name == "op_Implicit" && first.kind == Kind::Text) {
        return first;
    }
    if (method.name != "ToString") {
        return std::nullopt;
    }
    if (owner == "Microsoft.VisualBasic.CompilerServices.Conversions" && arguments.size() == 1) {
        return text_of(pieces_of(writer, first, method.signature.parameters[0]));
    }
    return method.signature.has_this
               ? import_to_string(writer, first.kind == Kind::Boxed ? first.type : method.owner, method, arguments)
               : std::nullopt;
}

std::optional<Value> import_to_string(Writer& writer, const ClrType* type, const Method& method,
                                      const Values& arguments) {
    if (method.name != "ToString" || arguments.size() > 2 ||
        (type->category != Category::Primitive && type->category != Category::Enum)) {
        return std::nullopt;
    }
    const Value value = arguments[0].kind == Kind::Boxed
                            ? arguments[0]
                            : load_from(writer, writer.read_pointer(arguments[0], writer.lower(type)));
    return text_of({laid_out(piece_of(writer, value, type), 0,
                             arguments.size() == 2 ? to_utf8(literal_format(arguments[1])) : "")});
}

std::optional<Value> new_collector(const ClrType& type) {
    if (type.full_name == "System.Runtime.CompilerServices.DefaultInterpolatedStringHandler" ||
        type.full_name == "System.Diagnostics.Debug+AssertInterpolatedStringHandler") {
        return Value{.kind = Kind::Builder, .pieces = std::make_shared<TextPieces>()};
    }
    if (type.full_name.find("InlineArray") != std::string::npos && type.arguments.size() == 1 &&
        type.arguments[0]->primitive == ElementType::Object) {
        return Value{.kind = Kind::Objects, .items = std::make_shared<Values>()};
    }
    return std::nullopt;
}

TextPieces pieces_of(Writer& writer, const Value& value, const ClrType* type) {
    return value.kind == Kind::Text ? *value.pieces : TextPieces{piece_of(writer, value, type)};
}

TextPieces listed_pieces(Writer& writer, const Method& method, const Values& arguments, std::size_t first) {
    TextPieces pieces;
    if (arguments.size() == first + 1 && arguments[first].items) {
        for (const Value& item : *arguments[first].items) {
            pieces.push_back({item});
        }
        return pieces;
    }
    for (std::size_t i = first; i < arguments.size(); ++i) {
        pieces.push_back(piece_of(writer, arguments[i], method.signature.parameters[i]));
    }
    return pieces;
}

TextPieces fill_format(Writer& writer, std::u16string_view format, const TextPieces& items) {
    TextPieces pieces;
    std::u16string plain;
    const auto end_plain = [&] { pieces.push_back({writer.hold(writer.build.string(std::exchange(plain, {})))}); };
    while (!format.empty()) {
        const bool is_doubled = format.starts_with(u"{{") || format.starts_with(u"}}");
        const std::size_t close = format.find('}');
        if (is_doubled || (format[0] != '{' && format[0] != '}')) {
            plain += format[0];
            format.remove_prefix(is_doubled ? 2 : 1);
        } else if (close == 0 || close == std::u16string_view::npos) {
            refuse(Problem::Format, "The format has a brace with no partner (write it twice to print it)");
        } else {
            end_plain();
            pieces.push_back(fill_hole(to_utf8(format.substr(1, close - 1)), items));
            format.remove_prefix(close + 1);
        }
    }
    end_plain();
    return pieces;
}

std::string outline(const Value& text) {
    if (!text.pieces) {
        return text.literal() ? to_utf8(*text.literal()) : "{?}";
    }
    std::string joined;
    for (const TextPiece& piece : *text.pieces) {
        joined += outline(piece.value);
    }
    return joined;
}

} // namespace cudafy::import
