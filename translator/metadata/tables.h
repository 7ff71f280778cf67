// The streams of a metadata root: untyped tables and their heaps (ECMA-335 II.24). Assemblies and PDBs share them.
#pragma once

#include "metadata/schema.h"
#include "support/byte_view.h"

#include <array>

namespace cudafy::metadata {

inline constexpr std::size_t guid_size = 16;

class Tables;

// Reads the cells of one row. Columns count from 0, in the order of the schema.
class Row {
public:
    Row(const Tables& tables, Token token, ByteView cells) : tables_(tables), token_(token), cells_(cells) {}

    std::uint32_t number(std::size_t column) const;
    std::uint16_t number16(std::size_t column) const { return static_cast<std::uint16_t>(number(column)); }
    std::string_view string(std::size_t column) const;
    ByteView guid(std::size_t column) const;
    ByteView blob(std::size_t column) const;
    // False, or a row that exists.
    Token token(std::size_t column) const;
    // The rows from this row's index up to that of the next row.
    TokenRange list(std::size_t column) const;

    [[noreturn]] void damaged(std::string_view what) const { cells_.damaged(what); }

private:
    const Tables& tables_;
    Token token_;
    ByteView cells_;
};

class Tables {
public:
    explicit Tables(ByteView root);

    TokenRange rows(Table table) const;
    bool contains(Token token) const { return token && token.row() <= rows(token.table()).count; }
    // Throws unless the token is a row of that table.
    Row row(Table table, Token token) const;

    ByteView blob(std::uint32_t offset) const { return sized_item(blobs_, offset); }
    ByteView user_string(std::uint32_t offset) const { return sized_item(user_strings_, offset); }
    // Empty for an assembly.
    ByteView pdb_stream() const { return pdb_; }

    [[noreturn]] void damaged(std::string_view what) const { table_stream_.damaged_at(0, what); }

private:
    friend class Row;

    struct Layout {
        std::uint32_t row_count = 0;
        // Where each column starts, and last the size of a row.
        std::vector<std::uint8_t> offsets;
        ByteView data;
    };

    static ByteView sized_item(ByteView heap, std::uint32_t offset);
    void read_streams(ByteView root);
    void read_row_counts(ByteView& stream, std::uint64_t present);
    std::uint8_t width_of(const Column& column, std::uint8_t heap_flags) const;
    const Layout& layout(Table table) const { return layouts_[static_cast<std::size_t>(table)]; }

    ByteView table_stream_;
    ByteView strings_;
    ByteView user_strings_;
    ByteView guids_;
    ByteView blobs_;
    ByteView pdb_;
    // In a PDB these include the tables of its assembly, into which its indices point.
    std::array<std::uint32_t, table_count> index_limits_{};
    std::array<Layout, table_count> layouts_;
};

// Finds the rows of a table by the token in one column. It does not trust the file's claim to be sorted.
class RowIndex {
public:
    RowIndex(const Tables& tables, Table table, std::size_t key_column);

    std::vector<Token> find_all(Token key) const;
    Token find(Token key) const;

private:
    std::vector<std::pair<Token, Token>> keys_and_rows_;
};

} // namespace cudafy::metadata
