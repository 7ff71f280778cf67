#include "metadata/pdb.h"

#include "metadata/input_file.h"
#include "metadata/limits.h"
#include "metadata/pe_image.h"
#include "metadata/tables.h"
#include "support/error.h"

#include <zlib.h>

#include <algorithm>

namespace cudafy::metadata {
namespace {

constexpr std::uint32_t code_view_entry = 2;
constexpr std::uint32_t embedded_pdb_entry = 17;
constexpr std::size_t max_deflate_ratio = 1032;
constexpr std::uint16_t hidden_variable = 1;
constexpr std::int64_t max_line = 0x1FFFFFFF;

// Debug information is a help, never a need: what is damaged counts as absent.
template <typename Read>
auto or_nothing(Read read) -> decltype(read()) {
    try {
        return read();
    } catch (const Error&) {
        return {};
    }
}

std::vector<std::uint8_t> inflate_embedded(ByteView entry) {
    const bool has_signature = entry.read_text(4) == "MPDB";
    const std::size_t size = entry.read<std::uint32_t>();
    if (!has_signature || size > max_file_size || size > entry.remaining() * max_deflate_ratio) {
        entry.damaged("the embedded PDB has no valid header");
    }
    std::vector<std::uint8_t> bytes(size);
    z_stream stream{};
    stream.avail_in = static_cast<uInt>(entry.remaining());
    stream.next_in = const_cast<Bytef*>(entry.take(entry.remaining()).bytes().data());
    stream.avail_out = static_cast<uInt>(size);
    stream.next_out = bytes.data();
    const bool is_whole = inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    if (!is_whole) {
        entry.damaged("the embedded PDB cannot be unpacked");
    }
    return bytes;
}

// Only the file name is taken from the assembly: the folder that it records is on the machine that built it.
std::vector<std::string> paths_beside(const Assembly& assembly, ByteView code_view) {
    const std::string& path = assembly.path();
    const std::size_t name_start = path.find_last_of("/\\") + 1;
    const std::size_t dot = path.rfind('.');
    const std::string_view recorded = code_view.from(8 + guid_size).read_zero_terminated();
    return {path.substr(0, dot != std::string::npos && dot > name_start ? dot : path.size()) + ".pdb",
            path.substr(0, name_start).append(recorded.substr(recorded.find_last_of("/\\") + 1))};
}

bool has_id(const DebugEntry& entry, ByteView id) {
    return entry.type == code_view_entry && entry.time_stamp == id.at<std::uint32_t>(guid_size) &&
           std::ranges::equal(entry.data.slice(4, guid_size).bytes(), id.slice(0, guid_size).bytes());
}

std::string read_document_name(const Tables& tables, ByteView blob) {
    const auto separator = blob.read<char>();
    std::string name;
    for (bool is_first = true; !blob.at_end(); is_first = false) {
        if (!is_first && separator != '\0') {
            name += separator;
        }
        ByteView part = tables.blob(blob.read_compressed());
        if (name.size() + part.size() > max_name_length) {
            blob.damaged("a source file's path is too long");
        }
        name += part.read_text(part.size());
    }
    return name;
}

// Each record gives its offset and position relative to the record before it.
std::vector<SequencePoint> read_points(ByteView blob, std::uint32_t document,
                                       const std::vector<std::string>& documents) {
    std::vector<SequencePoint> points;
    const auto in_range = [&](std::int64_t value) {
        if (value < 0 || value > max_line) {
            blob.damaged("a sequence point is out of range");
        }
        return static_cast<std::uint32_t>(value);
    };
    blob.read_compressed(); // The locals' signature.
    if (document == 0) {
        document = blob.read_compressed();
    }
    std::int64_t offset = 0;
    std::int64_t line = 0;
    std::int64_t column = 0;
    bool has_position = false;
    while (!blob.at_end()) {
        const std::uint32_t step = blob.read_compressed();
        if (step == 0 && !points.empty()) {
            document = blob.read_compressed();
            continue;
        }
        if (document == 0 || document > documents.size()) {
            blob.damaged("a sequence point names no document");
        }
        offset += step;
        SequencePoint& point = points.emplace_back(SequencePoint{in_range(offset), documents[document - 1]});
        const auto read_number = [&](bool is_signed) {
            return is_signed ? std::int64_t{blob.read_compressed_signed()} : std::int64_t{blob.read_compressed()};
        };
        const std::int64_t height = read_number(false);
        const std::int64_t width = read_number(height != 0);
        if (height == 0 && width == 0) {
            continue;
        }
        line += read_number(has_position);
        column += read_number(has_position);
        has_position = true;
        point.line = in_range(line);
        point.column = in_range(column);
        point.end_line = in_range(line + height);
        point.end_column = in_range(column + width);
    }
    return points;
}

} // namespace

Pdb::Pdb(std::vector<std::uint8_t> bytes)
    : bytes_(std::move(bytes)), tables_(std::make_unique<Tables>(ByteView(bytes_, name_))),
      scopes_(std::make_unique<RowIndex>(*tables_, Table::LocalScope, 0)) {
    for (const Token document : tables_->rows(Table::Document)) {
        documents_.push_back(read_document_name(*tables_, tables_->row(Table::Document, document).blob(0)));
    }
}

Pdb::~Pdb() = default;

std::unique_ptr<Pdb> Pdb::open(const Assembly& assembly) {
    return or_nothing([&]() -> std::unique_ptr<Pdb> {
        const std::vector<DebugEntry> entries = assembly.image().debug_entries();
        if (const auto entry = std::ranges::find(entries, embedded_pdb_entry, &DebugEntry::type);
            entry != entries.end()) {
            return from_bytes(assembly, inflate_embedded(entry->data));
        }
        // A ReadyToRun image has a second entry, for its native code.
        for (const DebugEntry& entry : entries) {
            if (entry.type != code_view_entry) {
                continue;
            }
            for (const std::string& path : paths_beside(assembly, entry.data)) {
                if (auto pdb = or_nothing([&] { return from_bytes(assembly, read_input_file(path)); })) {
                    return pdb;
                }
            }
        }
        return nullptr;
    });
}

std::unique_ptr<Pdb> Pdb::from_bytes(const Assembly& assembly, std::vector<std::uint8_t> bytes) {
    return or_nothing([&]() -> std::unique_ptr<Pdb> {
        std::unique_ptr<Pdb> pdb(new Pdb(std::move(bytes)));
        const auto is_its_entry = [&](const DebugEntry& entry) { return has_id(entry, pdb->tables_->pdb_stream()); };
        return std::ranges::any_of(assembly.image().debug_entries(), is_its_entry) ? std::move(pdb) : nullptr;
    });
}

std::vector<SequencePoint> Pdb::sequence_points(Token method) const {
    return or_nothing([&] {
        const Row row = tables_->row(Table::MethodDebugInformation, Token(Table::MethodDebugInformation, method.row()));
        const ByteView blob = row.blob(1);
        return blob.empty() ? std::vector<SequencePoint>() : read_points(blob, row.number(0), documents_);
    });
}

std::vector<LocalName> Pdb::local_names(Token method) const {
    return or_nothing([&] {
        std::vector<LocalName> names;
        for (const Token token : scopes_->find_all(method)) {
            const Row scope = tables_->row(Table::LocalScope, token);
            for (const Token variable : scope.list(2)) {
                const Row row = tables_->row(Table::LocalVariable, variable);
                if ((row.number(0) & hidden_variable) == 0) {
                    names.push_back({row.number(1), row.string(2), scope.number(4), scope.number(4) + scope.number(5)});
                }
            }
        }
        return names;
    });
}

} // namespace cudafy::metadata
