#include "metadata/signature.h"

#include "metadata/limits.h"
#include "support/error.h"

namespace cudafy::metadata {
namespace {

constexpr std::uint8_t field_header = 0x06;
constexpr std::uint8_t locals_header = 0x07;
constexpr std::uint8_t instantiation_header = 0x0A;
constexpr std::uint8_t convention_mask = 0x0F;
constexpr std::uint8_t last_native_convention = 0x05;
constexpr std::uint8_t unmanaged_convention = 0x09;
constexpr std::uint8_t generic_flag = 0x10;
constexpr std::uint8_t has_this_flag = 0x20;

class SignatureReader {
public:
    SignatureReader(const Assembly& assembly, ByteView blob) : assembly_(assembly), blob_(blob) {}

    void expect_header(std::uint8_t header) {
        if (blob_.read<std::uint8_t>() != header) {
            blob_.damaged_at(0, "a signature is of the wrong kind");
        }
    }

    MethodSig read_method() {
        const auto header = blob_.read<std::uint8_t>();
        MethodSig method{.has_this = (header & has_this_flag) != 0,
                         .convention = static_cast<std::uint8_t>(header & convention_mask)};
        if (method.convention > last_native_convention && method.convention != unmanaged_convention) {
            blob_.damaged("a signature is not that of a method");
        }
        if ((header & generic_flag) != 0) {
            method.generic_count = blob_.read_compressed();
            if (method.generic_count > UINT16_MAX) {
                blob_.damaged("a method has too many type parameters");
            }
        }
        const std::uint32_t count = blob_.read_count();
        method.result = read_type();
        method.parameters = read_types(count);
        return method;
    }

    std::vector<TypeSig> read_list() { return read_types(blob_.read_count()); }

    TypeSig read_type() {
        if (++depth_ > max_nesting) {
            blob_.damaged(fmt::format("a signature nests types more than {} deep", max_nesting));
        }
        TypeSig type;
        read_prefixes(type);
        type.kind = next_element();
        read_operands(type);
        --depth_;
        return type;
    }

private:
    ElementType next_element() {
        if (++element_count_ > max_signature_types) {
            blob_.damaged(fmt::format("a signature holds more than {} types", max_signature_types));
        }
        return static_cast<ElementType>(blob_.read<std::uint8_t>());
    }

    std::vector<TypeSig> read_types(std::uint32_t count) {
        std::vector<TypeSig> types;
        for (std::uint32_t i = 0; i < count; ++i) {
            // NOLINTNEXTLINE(performance-inefficient-vector-operation): a damaged count must not size an allocation.
            types.push_back(read_type());
        }
        return types;
    }

    void read_prefixes(TypeSig& type) {
        for (;;) {
            switch (static_cast<ElementType>(blob_.peek())) {
            case ElementType::RequiredModifier:
            case ElementType::OptionalModifier: {
                const bool required = next_element() == ElementType::RequiredModifier;
                type.modifiers.push_back({read_token(), required});
                break;
            }
            case ElementType::Pinned: type.pinned = true; [[fallthrough]];
            case ElementType::Sentinel: next_element(); break;
            default: return;
            }
        }
    }

    void read_operands(TypeSig& type) {
        switch (type.kind) {
        case ElementType::Ptr:
        case ElementType::ByRef:
        case ElementType::SzArray: type.arguments.push_back(read_type()); return;
        case ElementType::Array: return read_array(type);
        case ElementType::Class:
        case ElementType::ValueType: return read_named_type(type, type.kind);
        case ElementType::GenericInst:
            read_named_type(type, next_element());
            type.arguments = read_list();
            if (type.arguments.empty()) {
                blob_.damaged("a generic type has no type arguments");
            }
            return;
        case ElementType::Var:
        case ElementType::MVar: type.number = blob_.read_compressed(); return;
        case ElementType::FnPtr: {
            MethodSig method = read_method();
            type.number = method.convention;
            type.arguments = std::move(method.parameters);
            type.arguments.insert(type.arguments.begin(), std::move(method.result));
            return;
        }
        case ElementType::TypedByRef:
        case ElementType::I:
        case ElementType::U:
        case ElementType::Object: return;
        default:
            if (type.kind < ElementType::Void || type.kind > ElementType::String) {
                blob_.damaged(fmt::format("0x{:02X} is not a type", static_cast<int>(type.kind)));
            }
        }
    }

    void read_array(TypeSig& type) {
        type.arguments.push_back(read_type());
        type.number = blob_.read_compressed();
        if (type.number == 0 || type.number > max_array_rank) {
            blob_.damaged(fmt::format("an array has rank {}", type.number));
        }
        // Sizes and lower bounds are no part of an array type's identity.
        for (int list = 0; list < 2; ++list) {
            for (std::uint32_t count = blob_.read_count(); count > 0; --count) {
                blob_.read_compressed();
            }
        }
    }

    void read_named_type(TypeSig& type, ElementType kind) {
        type.is_value_type = kind == ElementType::ValueType;
        type.token = read_token();
        if ((!type.is_value_type && kind != ElementType::Class) || type.token.table() == Table::TypeSpec) {
            blob_.damaged("a signature does not name a class or a struct where it must");
        }
    }

    Token read_token() {
        constexpr Table tables[] = {Table::TypeDef, Table::TypeRef, Table::TypeSpec};
        const std::uint32_t coded = blob_.read_compressed();
        const std::uint32_t tag = coded & 3;
        const std::uint32_t row = coded >> 2;
        if (tag >= std::size(tables) || row == 0 || row > assembly_.rows(tables[tag]).size()) {
            blob_.damaged("a signature names a type that does not exist");
        }
        return {tables[tag], row};
    }

    const Assembly& assembly_;
    ByteView blob_;
    int depth_ = 0;
    std::size_t element_count_ = 0;
};

std::vector<TypeSig> read_type_list(const Assembly& assembly, ByteView blob, std::uint8_t header) {
    SignatureReader reader(assembly, blob);
    reader.expect_header(header);
    return reader.read_list();
}

} // namespace

MethodSig method_signature(const Assembly& assembly, Token method) {
    const ByteView blob = method.table() == Table::MemberRef       ? assembly.member_ref(method).signature
                          : method.table() == Table::StandAloneSig ? assembly.stand_alone_signature(method)
                                                                   : assembly.method_def(method).signature;
    return SignatureReader(assembly, blob).read_method();
}

TypeSig field_signature(const Assembly& assembly, Token field) {
    SignatureReader reader(assembly, field.table() == Table::MemberRef ? assembly.member_ref(field).signature
                                                                       : assembly.field(field).signature);
    reader.expect_header(field_header);
    return reader.read_type();
}

std::vector<TypeSig> locals_signature(const Assembly& assembly, Token signature) {
    if (!signature) {
        return {};
    }
    return read_type_list(assembly, assembly.stand_alone_signature(signature), locals_header);
}

TypeSig type_signature(const Assembly& assembly, Token type) {
    const bool is_named = type.table() == Table::TypeDef || type.table() == Table::TypeRef;
    if (is_named && type && type.row() <= assembly.rows(type.table()).size()) {
        return {.kind = ElementType::Class, .token = type};
    }
    return SignatureReader(assembly, assembly.type_spec(type)).read_type();
}

std::vector<TypeSig> method_spec_arguments(const Assembly& assembly, Token method_spec) {
    return read_type_list(assembly, assembly.method_spec(method_spec).instantiation, instantiation_header);
}

} // namespace cudafy::metadata
