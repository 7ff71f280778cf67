// The lookups that make an Assembly's queries fast, built once when it is opened.
#pragma once

#include "metadata/tables.h"

namespace cudafy::metadata {

// Finds rows by name within a scope.
class NameIndex {
public:
    struct Key {
        Token scope;
        std::string_view name;
        std::string_view name_space;
        auto operator<=>(const Key&) const = default;
    };

    void add(const Key& key, Token row) { entries_.emplace_back(key, row); }
    // Call once, after the last add.
    void sort();
    std::vector<Token> find_all(const Key& key) const;
    Token find(const Key& key) const;

private:
    std::vector<std::pair<Key, Token>> entries_;
};

struct AssemblyIndex {
    // Also checks that the nesting of types ends.
    explicit AssemblyIndex(const Tables& tables);

    RowIndex nesting_by_inner;
    RowIndex nesting_by_outer;
    RowIndex generic_params;
    RowIndex interfaces;
    RowIndex method_impls;
    RowIndex attributes;
    RowIndex class_layouts;
    RowIndex field_layouts;
    RowIndex field_marshals;
    RowIndex field_rvas;
    RowIndex constants;
    // The scope of a top-level type is the false token.
    NameIndex types;
    NameIndex exported_types;
    NameIndex members;
    // By the member's row.
    std::vector<Token> field_owners;
    std::vector<Token> method_owners;
};

} // namespace cudafy::metadata
