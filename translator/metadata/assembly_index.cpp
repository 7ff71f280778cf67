#include "metadata/assembly_index.h"

#include "metadata/limits.h"
#include "support/error.h"

#include <algorithm>

namespace cudafy::metadata {
namespace {

template <typename Enclosing>
void require_finite_nesting(const Tables& tables, Table table, Enclosing enclosing) {
    for (const Token type : tables.rows(table)) {
        int depth = 0;
        for (Token outer = type; outer && outer.table() == table; outer = enclosing(outer)) {
            if (++depth > max_nesting) {
                tables.row(table, type).damaged(fmt::format("types are nested more than {} deep", max_nesting));
            }
        }
    }
}

} // namespace

void NameIndex::sort() {
    std::ranges::sort(entries_);
}

std::vector<Token> NameIndex::find_all(const Key& key) const {
    std::vector<Token> rows;
    for (const auto& entry : std::ranges::equal_range(entries_, key, {}, &std::pair<Key, Token>::first)) {
        rows.push_back(entry.second);
    }
    return rows;
}

Token NameIndex::find(const Key& key) const {
    const auto entry = std::ranges::lower_bound(entries_, std::pair(key, Token()));
    return entry != entries_.end() && entry->first == key ? entry->second : Token();
}

AssemblyIndex::AssemblyIndex(const Tables& tables)
    : nesting_by_inner(tables, Table::NestedClass, 0), nesting_by_outer(tables, Table::NestedClass, 1),
      generic_params(tables, Table::GenericParam, 2), interfaces(tables, Table::InterfaceImpl, 0),
      method_impls(tables, Table::MethodImpl, 0), attributes(tables, Table::CustomAttribute, 0),
      class_layouts(tables, Table::ClassLayout, 2), field_layouts(tables, Table::FieldLayout, 1),
      field_marshals(tables, Table::FieldMarshal, 0), field_rvas(tables, Table::FieldRva, 1),
      constants(tables, Table::Constant, 1), field_owners(tables.rows(Table::Field).size() + 1),
      method_owners(tables.rows(Table::MethodDef).size() + 1) {
    const auto enclosing = [&](Token type) {
        const Token nesting = nesting_by_inner.find(type);
        return nesting ? tables.row(Table::NestedClass, nesting).token(1) : Token();
    };
    require_finite_nesting(tables, Table::TypeDef, enclosing);
    require_finite_nesting(tables, Table::TypeRef,
                           [&](Token type) { return tables.row(Table::TypeRef, type).token(0); });
    require_finite_nesting(tables, Table::ExportedType,
                           [&](Token type) { return tables.row(Table::ExportedType, type).token(4); });

    for (const Token type : tables.rows(Table::TypeDef)) {
        const Row row = tables.row(Table::TypeDef, type);
        const Token outer = enclosing(type);
        types.add({outer, row.string(1), outer ? "" : row.string(2)}, type);
        for (const Token field : row.list(4)) {
            field_owners[field.row()] = type;
            members.add({type, tables.row(Table::Field, field).string(1)}, field);
        }
        for (const Token method : row.list(5)) {
            method_owners[method.row()] = type;
            members.add({type, tables.row(Table::MethodDef, method).string(3)}, method);
        }
    }
    for (const Token type : tables.rows(Table::ExportedType)) {
        const Row row = tables.row(Table::ExportedType, type);
        if (row.token(4).table() != Table::ExportedType) {
            exported_types.add({Token(), row.string(2), row.string(3)}, type);
        }
    }
    types.sort();
    exported_types.sort();
    members.sort();
}

} // namespace cudafy::metadata
