// What a caller asks the translator for.
#pragma once

#include "manifest/manifest.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cudafy {

struct MemberName {
    // The assembly's file.
    std::string assembly;
    // A type definition's full name, with + for nesting.
    std::string type;
    // A field or method's name in metadata; empty when the type itself is meant.
    std::string member;
    // Tells overloads apart; 0 takes every method of the name.
    std::uint32_t token = 0;
    // The declaring type's arguments and then the method's, as Type.ToString() or Type.AssemblyQualifiedName spells
    // them.
    std::vector<std::string> type_arguments;
};

// A kernel to translate whether or not it is marked: a generic kernel's instance, or a lambda kernel.
struct KernelRequest {
    MemberName method;
    // The target of each of the kernel's delegate parameters. Such a parameter is replaced by one for each
    // captured value that the code uses.
    std::vector<MemberName> lambdas;
    // What the lambdas' objects are. Any that is not listed is of its declared type, not null, and no other's alias.
    std::vector<CapturedObject> objects;
};

struct TranslationRequest {
    // Every marked member of this assembly, when it is not empty.
    std::string assembly;
    // The marked members of these types and of the types nested in them.
    std::vector<MemberName> types;
    std::vector<KernelRequest> kernels;
    // Files or folders in which to find referenced assemblies, tried before the folder of the one that refers to them.
    std::vector<std::string> references;
    // Gives the lengths of a static array field's live value, or nothing if it is null. Unset when only files are at
    // hand.
    std::function<std::optional<std::vector<std::int32_t>>(const MemberName& field)> live_lengths;
    // The size of the host's Vector<T>, or 0 if it is not known.
    std::uint32_t vector_bytes = 0;
    // Tells whether a dummy's file can be found. A kernel whose file cannot is deferred. Unset means yes.
    std::function<bool(const std::string& file)> include_exists;
};

} // namespace cudafy
