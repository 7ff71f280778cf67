#include "metadata/tables.h"

#include "support/error.h"

#include <algorithm>
#include <bit>

namespace cudafy::metadata {
namespace {

constexpr std::uint32_t metadata_signature = 0x424A5342;
constexpr std::uint32_t max_rows = 0xFFFFFE;
constexpr std::size_t pdb_row_counts_offset = 24;
constexpr std::uint8_t wide_strings = 1;
constexpr std::uint8_t wide_guids = 2;
constexpr std::uint8_t wide_blobs = 4;
constexpr std::uint8_t has_extra_data = 0x40;

int tag_bits(const Column& column) {
    return static_cast<int>(std::bit_width(column.targets.size() - 1));
}

} // namespace

std::uint32_t Row::number(std::size_t column) const {
    const auto& offsets = tables_.layout(token_.table()).offsets;
    const std::size_t offset = offsets[column];
    return offsets[column + 1] - offset == 2 ? cells_.at<std::uint16_t>(offset) : cells_.at<std::uint32_t>(offset);
}

std::string_view Row::string(std::size_t column) const {
    const std::uint32_t offset = number(column);
    return offset == 0 ? "" : tables_.strings_.from(offset).read_zero_terminated();
}

ByteView Row::guid(std::size_t column) const {
    const std::size_t index = number(column);
    if (index == 0) {
        damaged("a GUID is missing");
    }
    return tables_.guids_.slice((index - 1) * guid_size, guid_size);
}

ByteView Row::blob(std::size_t column) const {
    const std::uint32_t offset = number(column);
    return offset == 0 ? cells_.slice(0, 0) : tables_.blob(offset);
}

Token Row::token(std::size_t column) const {
    const Column& schema = schema_of(token_.table()).columns[column];
    const std::uint32_t coded = number(column);
    const std::uint32_t row = coded >> tag_bits(schema);
    const std::uint32_t tag = coded - (row << tag_bits(schema));
    if (row == 0) {
        return {};
    }
    if (tag >= schema.targets.size() || row > tables_.index_limits_[static_cast<std::size_t>(schema.targets[tag])]) {
        damaged(fmt::format("a {} row refers to a row that does not exist", schema_of(token_.table()).name));
    }
    return {schema.targets[tag], row};
}

TokenRange Row::list(std::size_t column) const {
    const Table target = schema_of(token_.table()).columns[column].targets.front();
    const std::uint32_t limit = tables_.rows(target).count + 1;
    // Some writers give an empty list the index 0, or an index that wrapped round to it.
    const auto start_of = [&](const Row& row) { return row.number(column) == 0 ? limit : row.number(column); };
    const Token next(token_.value + 1);
    const std::uint32_t begin = start_of(*this);
    const std::uint32_t end = tables_.contains(next) ? start_of(tables_.row(next.table(), next)) : limit;
    if (begin > end || end > limit) {
        damaged(fmt::format("a list of {} rows is out of range", schema_of(target).name));
    }
    return {Token(target, begin), end - begin};
}

Tables::Tables(ByteView root) {
    read_streams(root);
    if (!pdb_.empty()) {
        ByteView counts = pdb_.from(pdb_row_counts_offset);
        read_row_counts(counts, counts.read<std::uint64_t>());
    }

    ByteView stream = table_stream_;
    const auto heap_flags = stream.at<std::uint8_t>(6);
    const auto present = stream.at<std::uint64_t>(8);
    stream.skip(24);
    read_row_counts(stream, present);
    if ((heap_flags & has_extra_data) != 0) {
        stream.skip(4);
    }
    for (std::size_t table = 0; table < table_count; ++table) {
        if ((present >> table & 1) == 0) {
            continue;
        }
        Layout& layout = layouts_[table];
        layout.row_count = index_limits_[table];
        layout.offsets.push_back(0);
        for (const Column& column : schema_of(static_cast<Table>(table)).columns) {
            layout.offsets.push_back(layout.offsets.back() + width_of(column, heap_flags));
        }
        layout.data = stream.take(std::size_t{layout.row_count} * layout.offsets.back());
    }
    for (const Table table : {Table::FieldPtr, Table::MethodPtr, Table::ParamPtr}) {
        if (!rows(table).empty()) {
            damaged("the tables are in the form that only Edit and Continue uses");
        }
    }
}

void Tables::read_streams(ByteView root) {
    if (root.at<std::uint32_t>(0) != metadata_signature) {
        root.damaged("the metadata signature is missing");
    }
    table_stream_ = strings_ = user_strings_ = guids_ = blobs_ = root.slice(0, 0);
    root.skip(12);
    root.skip(root.read<std::uint32_t>()); // The runtime's version.
    root.skip(2);
    for (auto count = root.read<std::uint16_t>(); count > 0; --count) {
        const auto offset = root.read<std::uint32_t>();
        const ByteView stream = root.slice(offset, root.read<std::uint32_t>());
        const std::string_view name = root.read_zero_terminated();
        root.align(4);
        if (name == "#~" || name == "#-") {
            table_stream_ = stream;
        } else if (name == "#Strings") {
            strings_ = stream;
        } else if (name == "#US") {
            user_strings_ = stream;
        } else if (name == "#GUID") {
            guids_ = stream;
        } else if (name == "#Blob") {
            blobs_ = stream;
        } else if (name == "#Pdb") {
            pdb_ = stream;
        }
    }
    if (table_stream_.empty()) {
        root.damaged("the metadata has no tables");
    }
}

void Tables::read_row_counts(ByteView& stream, std::uint64_t present) {
    for (std::size_t table = 0; table < table_count; ++table) {
        if ((present >> table & 1) == 0) {
            continue;
        }
        if (schema_of(static_cast<Table>(table)).columns.empty()) {
            stream.damaged(fmt::format("table 0x{:X} is unknown", table));
        }
        index_limits_[table] = stream.read<std::uint32_t>();
        if (index_limits_[table] > max_rows) {
            stream.damaged(fmt::format("table 0x{:X} has too many rows", table));
        }
    }
}

std::uint8_t Tables::width_of(const Column& column, std::uint8_t heap_flags) const {
    const auto is_wide = [&] {
        switch (column.kind) {
        case Column::Kind::UInt16: return false;
        case Column::Kind::UInt32: return true;
        case Column::Kind::String: return (heap_flags & wide_strings) != 0;
        case Column::Kind::Guid: return (heap_flags & wide_guids) != 0;
        case Column::Kind::Blob: return (heap_flags & wide_blobs) != 0;
        case Column::Kind::Index: break;
        }
        return std::ranges::any_of(column.targets, [&](Table target) {
            return index_limits_[static_cast<std::size_t>(target)] >> (16 - tag_bits(column)) != 0;
        });
    };
    return is_wide() ? 4 : 2;
}

TokenRange Tables::rows(Table table) const {
    return {Token(table, 1), static_cast<std::size_t>(table) < table_count ? layout(table).row_count : 0};
}

Row Tables::row(Table table, Token token) const {
    if (token.table() != table || !contains(token)) {
        damaged(fmt::format("token 0x{:08X} is not a row of the {} table", token.value, schema_of(table).name));
    }
    const std::size_t size = layout(table).offsets.back();
    return {*this, token, layout(table).data.slice((token.row() - 1) * size, size)};
}

ByteView Tables::sized_item(ByteView heap, std::uint32_t offset) {
    heap.skip(offset);
    return heap.take(heap.read_compressed());
}

RowIndex::RowIndex(const Tables& tables, Table table, std::size_t key_column) {
    keys_and_rows_.reserve(tables.rows(table).size());
    for (const Token token : tables.rows(table)) {
        keys_and_rows_.emplace_back(tables.row(table, token).token(key_column), token);
    }
    std::ranges::sort(keys_and_rows_);
}

std::vector<Token> RowIndex::find_all(Token key) const {
    std::vector<Token> rows;
    for (auto entry = std::ranges::lower_bound(keys_and_rows_, std::pair(key, Token()));
         entry != keys_and_rows_.end() && entry->first == key; ++entry) {
        rows.push_back(entry->second);
    }
    return rows;
}

Token RowIndex::find(Token key) const {
    const auto entry = std::ranges::lower_bound(keys_and_rows_, std::pair(key, Token()));
    return entry != keys_and_rows_.end() && entry->first == key ? entry->second : Token();
}

} // namespace cudafy::metadata
