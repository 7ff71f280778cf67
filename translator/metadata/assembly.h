// One .NET assembly, read as data: it is never loaded or run. References to other assemblies are left unresolved.
#pragma once

#include "metadata/rows.h"

#include <memory>
#include <optional>
#include <vector>

namespace cudafy::metadata {

class PeImage;
class Tables;
struct AssemblyIndex;

// Every member throws an Input error for damaged data, and for a token of the wrong table or out of range.
// Lookups take constant or logarithmic time.
class Assembly {
public:
    // Says so if the file is missing, empty, cut short, native code or a reference assembly.
    static std::unique_ptr<Assembly> open(const std::string& path);
    // `path` names the bytes in messages, and is where a PDB is looked for.
    static std::unique_ptr<Assembly> from_bytes(std::vector<std::uint8_t> bytes, std::string path);
    static std::unique_ptr<Assembly> from_bytes(std::string_view bytes, std::string path);

    Assembly(const Assembly&) = delete;
    Assembly& operator=(const Assembly&) = delete;
    ~Assembly();

    const std::string& path() const { return path_; }
    std::string_view name() const;
    // As Assembly.FullName: "App, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null".
    std::string display_name() const;
    // As Guid.ToString().
    std::string mvid() const;
    std::uint32_t crc32() const;

    TokenRange rows(Table table) const;

    TypeDef type_def(Token token) const;
    TypeRef type_ref(Token token) const;
    Field field(Token token) const;
    MethodDef method_def(Token token) const;
    Param param(Token token) const;
    MemberRef member_ref(Token token) const;
    MethodSpec method_spec(Token token) const;
    GenericParam generic_param(Token token) const;
    AssemblyRef assembly_ref(Token token) const;
    ExportedType exported_type(Token token) const;
    CustomAttribute custom_attribute(Token token) const;
    ByteView type_spec(Token token) const;
    ByteView stand_alone_signature(Token token) const;
    std::u16string user_string(Token token) const;

    // The TypeDef that declares a MethodDef or Field.
    Token owner(Token member) const;
    // Nothing for a top-level TypeDef. Chains of enclosing types are known to end, for TypeRefs too.
    Token enclosing_type(Token type) const;
    std::vector<Token> nested_types(Token type) const;
    // Of a TypeDef or TypeRef; of its generic type for a TypeSpec that instantiates one; else empty.
    QualifiedName type_name(Token type) const;
    // Of a TypeDef or TypeRef, as Type.FullName: "Space.Outer`1+Inner".
    std::string full_name(Token type) const;

    // Each gives a false token if there is no such type. The first two find top-level types only.
    Token find_type(std::string_view name_space, std::string_view name) const;
    Token find_exported_type(std::string_view name_space, std::string_view name) const;
    Token find_nested_type(Token enclosing, std::string_view name) const;
    // The MethodDefs and Fields of that name which a TypeDef declares.
    std::vector<Token> find_members(Token type, std::string_view name) const;

    // Of a TypeDef or MethodDef, in order.
    std::vector<Token> generic_params(Token owner) const;
    std::size_t generic_param_count(Token owner) const { return generic_params(owner).size(); }
    // The TypeDefs, TypeRefs and TypeSpecs that a TypeDef lists.
    std::vector<Token> interfaces(Token type) const;
    std::vector<MethodImpl> method_impls(Token type) const;
    // `count` names, without `this`; empty where the file has none.
    std::vector<std::string_view> parameter_names(Token method, std::size_t count) const;
    std::vector<Token> custom_attributes(Token parent) const;

    std::optional<ClassLayout> class_layout(Token type) const;
    std::optional<std::uint32_t> field_offset(Token field) const;
    std::optional<FieldMarshal> field_marshal(Token field) const;
    std::optional<Constant> constant(Token parent) const;
    // The first `size` bytes of the data of a field that has_rva().
    std::span<const std::uint8_t> field_data(Token field, std::size_t size) const;

    const PeImage& image() const { return *image_; }
    // Throws an Input error that points at the token's row.
    [[noreturn]] void damaged(Token token, std::string_view what) const;

private:
    Assembly(std::vector<std::uint8_t> bytes, std::string path);

    std::string path_;
    std::vector<std::uint8_t> bytes_;
    std::unique_ptr<PeImage> image_;
    std::unique_ptr<Tables> tables_;
    std::unique_ptr<AssemblyIndex> index_;
};

} // namespace cudafy::metadata
