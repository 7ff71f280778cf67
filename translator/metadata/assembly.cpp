// Opening an assembly, its identity, and the queries that follow links between rows.
#include "metadata/assembly.h"

#include "metadata/assembly_index.h"
#include "metadata/attributes.h"
#include "metadata/input_file.h"
#include "metadata/pe_image.h"
#include "metadata/public_key_token.h"
#include "metadata/signature.h"
#include "support/error.h"

#include <zlib.h>

namespace cudafy::metadata {
namespace {

constexpr Token assembly_row(Table::Assembly, 1);
constexpr Token module_row(Table::Module, 1);

std::optional<Row> find_row(const Tables& tables, const RowIndex& index, Token key) {
    const Token token = index.find(key);
    return token ? std::optional(tables.row(token.table(), token)) : std::nullopt;
}

std::vector<Token> linked_tokens(const Tables& tables, const RowIndex& index, Token key, std::size_t column) {
    std::vector<Token> tokens = index.find_all(key);
    for (Token& token : tokens) {
        token = tables.row(token.table(), token).token(column);
    }
    return tokens;
}

} // namespace

std::unique_ptr<Assembly> Assembly::open(const std::string& path) {
    return from_bytes(read_input_file(path), path);
}

std::unique_ptr<Assembly> Assembly::from_bytes(std::vector<std::uint8_t> bytes, std::string path) {
    return std::unique_ptr<Assembly>(new Assembly(std::move(bytes), std::move(path)));
}

std::unique_ptr<Assembly> Assembly::from_bytes(std::string_view bytes, std::string path) {
    return from_bytes(std::vector<std::uint8_t>(bytes.begin(), bytes.end()), std::move(path));
}

Assembly::Assembly(std::vector<std::uint8_t> bytes, std::string path)
    : path_(std::move(path)), bytes_(std::move(bytes)), image_(std::make_unique<PeImage>(bytes_, path_)),
      tables_(std::make_unique<Tables>(image_->metadata())), index_(std::make_unique<AssemblyIndex>(*tables_)) {
    if (rows(Table::Assembly).empty()) {
        fail(ErrorKind::Input, "'{}' is a .NET module with no assembly manifest.", path_);
    }
    if (find_attribute(*this, assembly_row, "System.Runtime.CompilerServices", "ReferenceAssemblyAttribute")) {
        fail(ErrorKind::Input,
             "'{}' is a reference assembly, which has no code. Give the assembly that is built beside it, "
             "outside the 'ref' or 'refint' folder.",
             path_);
    }
}

Assembly::~Assembly() = default;

std::string_view Assembly::name() const {
    return tables_->row(Table::Assembly, assembly_row).string(7);
}

std::string Assembly::display_name() const {
    const Row row = tables_->row(Table::Assembly, assembly_row);
    const std::string_view culture = row.string(8);
    return fmt::format("{}, Version={}.{}.{}.{}, Culture={}, PublicKeyToken={}", name(), row.number(1), row.number(2),
                       row.number(3), row.number(4), culture.empty() ? "neutral" : culture,
                       public_key_token(row.blob(6).bytes()));
}

std::string Assembly::mvid() const {
    const ByteView guid = tables_->row(Table::Module, module_row).guid(2);
    std::string text = fmt::format("{:08x}-{:04x}-{:04x}", guid.at<std::uint32_t>(0), guid.at<std::uint16_t>(4),
                                   guid.at<std::uint16_t>(6));
    for (std::size_t i = 8; i < guid.size(); ++i) {
        text += fmt::format("{}{:02x}", i == 8 || i == 10 ? "-" : "", guid.at<std::uint8_t>(i));
    }
    return text;
}

std::uint32_t Assembly::crc32() const {
    return static_cast<std::uint32_t>(crc32_z(0, bytes_.data(), bytes_.size()));
}

Token Assembly::owner(Token member) const {
    const bool is_field = member.table() == Table::Field;
    const Row row = tables_->row(is_field ? Table::Field : Table::MethodDef, member);
    const Token type = (is_field ? index_->field_owners : index_->method_owners)[member.row()];
    if (!type) {
        row.damaged("a member belongs to no type");
    }
    return type;
}

Token Assembly::enclosing_type(Token type) const {
    if (type.table() == Table::TypeRef) {
        const Token scope = type_ref(type).scope;
        return scope.table() == Table::TypeRef ? scope : Token();
    }
    const auto nesting = find_row(*tables_, index_->nesting_by_inner, type);
    return nesting ? nesting->token(1) : Token();
}

std::vector<Token> Assembly::nested_types(Token type) const {
    return linked_tokens(*tables_, index_->nesting_by_outer, type, 0);
}

QualifiedName Assembly::type_name(Token type) const {
    if (type && type.table() == Table::TypeSpec) {
        type = type_signature(*this, type).token;
    }
    if (!type || (type.table() != Table::TypeDef && type.table() != Table::TypeRef)) {
        return {};
    }
    const Row row = tables_->row(type.table(), type);
    return {row.string(2), row.string(1)};
}

std::string Assembly::full_name(Token type) const {
    const auto [name_space, name] = type_name(type);
    const Token outer = enclosing_type(type);
    return fmt::format("{}{}{}{}", outer ? full_name(outer) + "+" : "", name_space, name_space.empty() ? "" : ".",
                       name);
}

Token Assembly::find_type(std::string_view name_space, std::string_view name) const {
    return index_->types.find({Token(), name, name_space});
}

Token Assembly::find_exported_type(std::string_view name_space, std::string_view name) const {
    return index_->exported_types.find({Token(), name, name_space});
}

Token Assembly::find_nested_type(Token enclosing, std::string_view name) const {
    return enclosing ? index_->types.find({enclosing, name}) : Token();
}

std::vector<Token> Assembly::find_members(Token type, std::string_view name) const {
    return index_->members.find_all({type, name});
}

std::vector<Token> Assembly::generic_params(Token owner) const {
    return index_->generic_params.find_all(owner);
}

std::vector<Token> Assembly::interfaces(Token type) const {
    return linked_tokens(*tables_, index_->interfaces, type, 1);
}

std::vector<MethodImpl> Assembly::method_impls(Token type) const {
    std::vector<MethodImpl> overrides;
    for (const Token token : index_->method_impls.find_all(type)) {
        const Row row = tables_->row(Table::MethodImpl, token);
        overrides.push_back({row.token(1), row.token(2)});
    }
    return overrides;
}

std::vector<std::string_view> Assembly::parameter_names(Token method, std::size_t count) const {
    std::vector<std::string_view> names(count);
    for (const Token token : method_def(method).params) {
        const Param row = param(token);
        if (row.sequence >= 1 && row.sequence <= count) {
            names[row.sequence - 1] = row.name;
        }
    }
    return names;
}

std::vector<Token> Assembly::custom_attributes(Token parent) const {
    return index_->attributes.find_all(parent);
}

std::optional<ClassLayout> Assembly::class_layout(Token type) const {
    const auto row = find_row(*tables_, index_->class_layouts, type);
    if (!row) {
        return std::nullopt;
    }
    const ClassLayout layout{row->number16(0), row->number(1)};
    if (layout.packing > 128 || (layout.packing & (layout.packing - 1)) != 0) {
        row->damaged(fmt::format("{} is not a valid packing size", layout.packing));
    }
    return layout;
}

std::optional<std::uint32_t> Assembly::field_offset(Token field) const {
    const auto row = find_row(*tables_, index_->field_layouts, field);
    return row ? std::optional(row->number(0)) : std::nullopt;
}

std::optional<FieldMarshal> Assembly::field_marshal(Token field) const {
    const auto row = find_row(*tables_, index_->field_marshals, field);
    if (!row) {
        return std::nullopt;
    }
    ByteView blob = row->blob(1);
    FieldMarshal marshal{.native_type = blob.read<std::uint8_t>()};
    if ((marshal.is_by_value_array() || marshal.is_by_value_string()) && !blob.at_end()) {
        marshal.size = blob.read_compressed();
    }
    return marshal;
}

std::optional<Constant> Assembly::constant(Token parent) const {
    const auto row = find_row(*tables_, index_->constants, parent);
    if (!row) {
        return std::nullopt;
    }
    return Constant{static_cast<ElementType>(row->number(0) & 0xFF), row->blob(2)};
}

std::span<const std::uint8_t> Assembly::field_data(Token field, std::size_t size) const {
    const auto row = find_row(*tables_, index_->field_rvas, field);
    if (!row) {
        damaged(field, "a field has no initial data");
    }
    return image_->at_address(row->number(0)).slice(0, size).bytes();
}

void Assembly::damaged(Token token, std::string_view what) const {
    if (!tables_->contains(token)) {
        tables_->damaged(what);
    }
    tables_->row(token.table(), token).damaged(what);
}

} // namespace cudafy::metadata
