/* The host's types, which launches are checked against. A type lives as long as the process. */
#ifndef CUDAFY_TYPE_H
#define CUDAFY_TYPE_H

#include "cudafy/status.h"

#include <stddef.h>
#include <stdint.h>

typedef struct cudafy_type cudafy_type;

typedef enum cudafy_kind {
    CUDAFY_NULL, /* The argument of a Nullable parameter that has no value. */
    CUDAFY_BOOL,
    CUDAFY_CHAR16,
    CUDAFY_INT8,
    CUDAFY_UINT8,
    CUDAFY_INT16,
    CUDAFY_UINT16,
    CUDAFY_INT32,
    CUDAFY_UINT32,
    CUDAFY_INT64,
    CUDAFY_UINT64, /* A pointer parameter takes an address as either 64-bit kind. */
    CUDAFY_FLOAT32,
    CUDAFY_FLOAT64,
    CUDAFY_STRUCT,
    CUDAFY_REFERENCE /* The address of a class instance. */
} cudafy_kind;

typedef struct cudafy_field {
    const char* name;
    const cudafy_type* type;
    uint32_t offset;
    /* 1, or the length of an array that lies in the struct. */
    uint32_t count;
} cudafy_field;

typedef struct cudafy_type_definition {
    cudafy_kind kind; /* CUDAFY_STRUCT or CUDAFY_REFERENCE. */
    uint32_t size;
    /* As .NET's Type.ToString() spells it. Without a name and fields, only the size is checked. */
    const char* name;
    const cudafy_field* fields;
    size_t field_count;
    /* Of a class, else null. */
    const cudafy_type* base;
} cudafy_type_definition;

/* Null for the last two kinds. */
CUDAFY_API const cudafy_type* cudafy_primitive(cudafy_kind kind);
/* Equal definitions give the same type. */
CUDAFY_API cudafy_status cudafy_type_define(const cudafy_type_definition* definition, const cudafy_type** type);

#endif
