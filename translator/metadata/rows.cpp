// Assembly's typed views of single rows.
#include "metadata/assembly.h"
#include "metadata/tables.h"

namespace cudafy::metadata {

TokenRange Assembly::rows(Table table) const {
    return tables_->rows(table);
}

TypeDef Assembly::type_def(Token token) const {
    const Row row = tables_->row(Table::TypeDef, token);
    return {row.number(0), row.string(1), row.string(2), row.token(3), row.list(4), row.list(5)};
}

TypeRef Assembly::type_ref(Token token) const {
    const Row row = tables_->row(Table::TypeRef, token);
    return {row.token(0), row.string(1), row.string(2)};
}

Field Assembly::field(Token token) const {
    const Row row = tables_->row(Table::Field, token);
    return {row.number16(0), row.string(1), row.blob(2)};
}

MethodDef Assembly::method_def(Token token) const {
    const Row row = tables_->row(Table::MethodDef, token);
    return {row.number(0), row.number16(1), row.number16(2), row.string(3), row.blob(4), row.list(5)};
}

Param Assembly::param(Token token) const {
    const Row row = tables_->row(Table::Param, token);
    return {row.number16(0), row.number16(1), row.string(2)};
}

MemberRef Assembly::member_ref(Token token) const {
    const Row row = tables_->row(Table::MemberRef, token);
    return {row.token(0), row.string(1), row.blob(2)};
}

MethodSpec Assembly::method_spec(Token token) const {
    const Row row = tables_->row(Table::MethodSpec, token);
    return {row.token(0), row.blob(1)};
}

GenericParam Assembly::generic_param(Token token) const {
    const Row row = tables_->row(Table::GenericParam, token);
    return {row.number16(0), row.number16(1), row.token(2), row.string(3)};
}

AssemblyRef Assembly::assembly_ref(Token token) const {
    const Row row = tables_->row(Table::AssemblyRef, token);
    return {row.string(6), row.string(7), {row.number16(0), row.number16(1), row.number16(2), row.number16(3)}};
}

ExportedType Assembly::exported_type(Token token) const {
    const Row row = tables_->row(Table::ExportedType, token);
    return {row.string(2), row.string(3), row.token(4)};
}

CustomAttribute Assembly::custom_attribute(Token token) const {
    const Row row = tables_->row(Table::CustomAttribute, token);
    return {row.token(0), row.token(1), row.blob(2)};
}

ByteView Assembly::type_spec(Token token) const {
    return tables_->row(Table::TypeSpec, token).blob(0);
}

ByteView Assembly::stand_alone_signature(Token token) const {
    return tables_->row(Table::StandAloneSig, token).blob(0);
}

std::u16string Assembly::user_string(Token token) const {
    if (token.table() != Table::UserString) {
        damaged(token, "a token is not that of a string");
    }
    ByteView bytes = tables_->user_string(token.row());
    // An odd last byte is a flag.
    std::u16string text(bytes.size() / 2, u'\0');
    for (char16_t& unit : text) {
        unit = bytes.read<char16_t>();
    }
    return text;
}

} // namespace cudafy::metadata
