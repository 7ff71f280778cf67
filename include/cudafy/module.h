/* Modules: reading, building and writing them. Text is UTF-8.
   Threads may share a module. The text that a module gives out lasts as long as the module. */
#ifndef CUDAFY_MODULE_H
#define CUDAFY_MODULE_H

#include "cudafy/status.h"

#include <stddef.h>

typedef struct cudafy_module cudafy_module;

/* Reads a .cdfy file, or its bytes. */
CUDAFY_API cudafy_status cudafy_module_read_file(const char* path, cudafy_module** module);
CUDAFY_API cudafy_status cudafy_module_read(const void* bytes, size_t size, cudafy_module** module);

/* Does what `cudafy build` does, without writing the file. The architecture is a minimum, such as 80 for sm_80,
   or 0. With no CUDA compiler, the module holds source alone. */
CUDAFY_API cudafy_status cudafy_module_build(const char* assembly_path, int architecture, cudafy_module** module);

/* Makes a module of CUDA C, PTX, a cubin or a fatbin. `arguments` is null, or text such as "-DSIZE=16 -Iinclude". */
CUDAFY_API cudafy_status cudafy_module_from_file(const char* path, const char* arguments, cudafy_module** module);
CUDAFY_API cudafy_status cudafy_module_from_code(const void* bytes, size_t size, const char* arguments,
                                                 cudafy_module** module);

/* Atomic. Leaves a built module's file as it is, unless this module is a built one too. */
CUDAFY_API cudafy_status cudafy_module_write_file(const cudafy_module* module, const char* path);

/* Takes null too. */
CUDAFY_API void cudafy_module_destroy(cudafy_module* module);

/* The name of the kernel with that index, or null past the last. */
CUDAFY_API const char* cudafy_module_kernel_name(const cudafy_module* module, size_t index);

/* The CUDA C, or null if the module has none. */
CUDAFY_API const char* cudafy_module_source(const cudafy_module* module);

#endif
