# Only libcudafy_llvm.so may link this.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS headers/*)
cudafy_embed(embedded clang_headers ${CMAKE_CURRENT_SOURCE_DIR}/headers ${headers})

# Headers that are another file under a standard name.
set(alias_folder ${CMAKE_CURRENT_BINARY_DIR}/aliases)
function(cudafy_header_aliases target)
    foreach(name IN LISTS ARGN)
        file(CONFIGURE OUTPUT ${alias_folder}/${name} CONTENT "#include <${target}>\n")
        list(APPEND aliases ${alias_folder}/${name})
    endforeach()
    set(aliases ${aliases} PARENT_SCOPE)
endfunction()
function(cudafy_shared_header file name)
    configure_file(${PROJECT_SOURCE_DIR}/base/cuda_headers/${file} ${alias_folder}/${name} COPYONLY)
    set(aliases ${aliases} ${alias_folder}/${name} PARENT_SCOPE)
endfunction()

cudafy_header_aliases(c_library.h
    assert.h float.h inttypes.h limits.h malloc.h math.h memory.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h
    time.h cassert cfloat cinttypes climits cstddef cstdint cstdio cstdlib cstring ctime new)
cudafy_header_aliases(cpp_templates.h algorithm array cmath limits type_traits utility)
cudafy_header_aliases(cpp_library.h fstream iomanip iostream ostream sstream string vector)
cudafy_header_aliases(cuda_runtime.h
    builtin_types.h cuda_runtime_api.h device_atomic_functions.h device_functions.h device_launch_parameters.h
    driver_types.h math_functions.h vector_functions.h vector_types.h)
cudafy_shared_header(complex.cuh cuComplex.h)
cudafy_shared_header(xorwow.cuh curand_kernel.h)
cudafy_shared_header(half.cuh half_bits.h)
cudafy_shared_header(simd.cuh simd_functions.h)
cudafy_embed(embedded_aliases clang_header_aliases ${alias_folder} ${aliases})

find_program(CUDAFY_NVCC nvcc)
cmake_path(GET CUDAFY_NVCC PARENT_PATH nvcc_folder)
find_file(CUDAFY_LIBDEVICE libdevice.10.bc NO_DEFAULT_PATH PATH_SUFFIXES nvvm/libdevice
    PATHS ENV CUDA_PATH ENV CUDA_HOME ENV CONDA_PREFIX ${nvcc_folder}/.. /usr/local/cuda /opt/cuda /usr/lib/cuda)
if(CUDAFY_LIBDEVICE)
    set(libdevice ${CUDAFY_LIBDEVICE})
else()
    message(WARNING "There is no CUDA toolkit to take libdevice from, so the built-in Clang will not compile for GPUs.")
endif()
cudafy_embed(embedded_libdevice libdevice_files ${CMAKE_CURRENT_SOURCE_DIR} ${libdevice})

cudafy_library(clang USES cudafy_toolchain cudafy::llvm
    SOURCES ${embedded} ${embedded_aliases} ${embedded_libdevice})
