// `scripts/lint --fix generated` writes this from the C++ declarations, which explain each member.
#pragma once

#include "cudafy/type.h"
#include "manifest/request.h"

#include <tuple>

namespace cudafy::abi {

// clang-format off
constexpr auto wire_fields(const ValueType& /*record*/) {
    return std::tuple{
        &ValueType::kind,
        &ValueType::name,
        &ValueType::size,
        &ValueType::alignment,
    };
}

constexpr auto wire_fields(const Parameter& /*record*/) {
    return std::tuple{
        &Parameter::name,
        &Parameter::declared_type,
        &Parameter::passing,
        &Parameter::type,
        &Parameter::rank,
        &Parameter::read,
        &Parameter::written,
        &Parameter::capture_path,
        &Parameter::lambda,
        &Parameter::supply,
    };
}

constexpr auto wire_fields(const SourceAssembly& /*record*/) {
    return std::tuple{
        &SourceAssembly::name,
        &SourceAssembly::display_name,
        &SourceAssembly::path,
        &SourceAssembly::mvid,
        &SourceAssembly::checksum,
    };
}

constexpr auto wire_fields(const Origin& /*record*/) {
    return std::tuple{
        &Origin::type,
        &Origin::assembly,
    };
}

constexpr auto wire_fields(const CapturedObject& /*record*/) {
    return std::tuple{
        &CapturedObject::lambda,
        &CapturedObject::path,
        &CapturedObject::type,
        &CapturedObject::same_as,
        &CapturedObject::lower_bounds,
        &CapturedObject::method,
        &CapturedObject::method_token,
        &CapturedObject::method_arguments,
        &CapturedObject::method_number,
        &CapturedObject::is_in_graph,
    };
}

constexpr auto wire_fields(const GraphField& /*record*/) {
    return std::tuple{
        &GraphField::step,
        &GraphField::offset,
        &GraphField::is_used,
    };
}

constexpr auto wire_fields(const GraphType& /*record*/) {
    return std::tuple{
        &GraphType::name,
        &GraphType::size,
        &GraphType::alignment,
        &GraphType::id,
        &GraphType::is_plain,
        &GraphType::fields,
    };
}

constexpr auto wire_fields(const BoundCalls& /*record*/) {
    return std::tuple{
        &BoundCalls::type,
        &BoundCalls::methods,
    };
}

constexpr auto wire_fields(const FunctionInfo& /*record*/) {
    return std::tuple{
        &FunctionInfo::name,
        &FunctionInfo::source_name,
        &FunctionInfo::metadata_name,
        &FunctionInfo::symbol,
        &FunctionInfo::origin,
        &FunctionInfo::is_kernel,
        &FunctionInfo::dummy,
        &FunctionInfo::parameters,
        &FunctionInfo::type_arguments,
        &FunctionInfo::lambdas,
        &FunctionInfo::objects,
        &FunctionInfo::bound_calls,
        &FunctionInfo::graph,
        &FunctionInfo::stores_references,
        &FunctionInfo::takes_blocks,
        &FunctionInfo::initialized_types,
        &FunctionInfo::needs_cuda_source,
        &FunctionInfo::makes_pointers,
    };
}

constexpr auto wire_fields(const VariableInfo& /*record*/) {
    return std::tuple{
        &VariableInfo::name,
        &VariableInfo::field_name,
        &VariableInfo::symbol,
        &VariableInfo::origin,
        &VariableInfo::type,
        &VariableInfo::lengths,
        &VariableInfo::rank,
        &VariableInfo::row_lengths,
        &VariableInfo::is_marked,
        &VariableInfo::needs_live_value,
        &VariableInfo::kernels,
        &VariableInfo::dummy,
    };
}

constexpr auto wire_fields(const FieldLayout& /*record*/) {
    return std::tuple{
        &FieldLayout::name,
        &FieldLayout::offset,
        &FieldLayout::passing,
        &FieldLayout::type,
        &FieldLayout::rank,
        &FieldLayout::inline_count,
        &FieldLayout::depth,
    };
}

constexpr auto wire_fields(const TypeLayout& /*record*/) {
    return std::tuple{
        &TypeLayout::type,
        &TypeLayout::symbol,
        &TypeLayout::origin,
        &TypeLayout::is_marked,
        &TypeLayout::dummy,
        &TypeLayout::size,
        &TypeLayout::fields,
    };
}

constexpr auto wire_fields(const DeferredKernel& /*record*/) {
    return std::tuple{
        &DeferredKernel::source_name,
        &DeferredKernel::origin,
        &DeferredKernel::is_generic,
        &DeferredKernel::reason,
    };
}

constexpr auto wire_fields(const MemberName& /*record*/) {
    return std::tuple{
        &MemberName::assembly,
        &MemberName::type,
        &MemberName::member,
        &MemberName::token,
        &MemberName::type_arguments,
    };
}

constexpr auto wire_fields(const KernelRequest& /*record*/) {
    return std::tuple{
        &KernelRequest::method,
        &KernelRequest::lambdas,
        &KernelRequest::objects,
    };
}

// clang-format on

// Programs are compiled against these constants, so their values are fixed.
static_assert(CUDAFY_NULL == static_cast<int>(ValueKind::Void));
static_assert(CUDAFY_BOOL == static_cast<int>(ValueKind::Bool));
static_assert(CUDAFY_CHAR16 == static_cast<int>(ValueKind::Char));
static_assert(CUDAFY_INT8 == static_cast<int>(ValueKind::Int8));
static_assert(CUDAFY_UINT8 == static_cast<int>(ValueKind::UInt8));
static_assert(CUDAFY_INT16 == static_cast<int>(ValueKind::Int16));
static_assert(CUDAFY_UINT16 == static_cast<int>(ValueKind::UInt16));
static_assert(CUDAFY_INT32 == static_cast<int>(ValueKind::Int32));
static_assert(CUDAFY_UINT32 == static_cast<int>(ValueKind::UInt32));
static_assert(CUDAFY_INT64 == static_cast<int>(ValueKind::Int64));
static_assert(CUDAFY_UINT64 == static_cast<int>(ValueKind::UInt64));
static_assert(CUDAFY_FLOAT32 == static_cast<int>(ValueKind::Float32));
static_assert(CUDAFY_FLOAT64 == static_cast<int>(ValueKind::Float64));
static_assert(CUDAFY_STRUCT == static_cast<int>(ValueKind::Struct));
static_assert(CUDAFY_REFERENCE == static_cast<int>(ValueKind::Class));

} // namespace cudafy::abi
