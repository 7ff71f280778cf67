# Third-party libraries. All are linked statically, but for zlib in a build for this host alone.

function(cudafy_static_dependency target header archive)
    find_path(CUDAFY_${target}_INCLUDE ${header} REQUIRED)
    find_library(CUDAFY_${target}_ARCHIVE ${archive} REQUIRED)
    add_library(cudafy::${target} STATIC IMPORTED GLOBAL)
    set_target_properties(cudafy::${target} PROPERTIES
        IMPORTED_LOCATION ${CUDAFY_${target}_ARCHIVE}
        INTERFACE_INCLUDE_DIRECTORIES ${CUDAFY_${target}_INCLUDE})
endfunction()

# For a host that the system has no archives for. The folder is a pattern under CUDAFY_SOURCES.
function(cudafy_source_dependency target pattern)
    file(GLOB folder ${CUDAFY_SOURCES}/${pattern})
    list(TRANSFORM ARGN PREPEND ${folder}/)
    file(GLOB sources ${ARGN})
    add_library(cudafy_${target} STATIC ${sources})
    set_target_properties(cudafy_${target} PROPERTIES UNITY_BUILD OFF)
    add_library(cudafy::${target} ALIAS cudafy_${target})
    target_include_directories(cudafy_${target} SYSTEM PUBLIC ${folder})
endfunction()

if(CUDAFY_SOURCES)
    cudafy_source_dependency(lz4 lz4-*/lib lz4.c)
    cudafy_source_dependency(pugixml pugixml-*/src pugixml.cpp)
    cudafy_source_dependency(zstd libzstd-*/lib common/*.c decompress/*.c)
    target_compile_definitions(cudafy_zstd PRIVATE ZSTD_DISABLE_ASM)
else()
    cudafy_static_dependency(boost_context boost/context/detail/fcontext.hpp libboost_context.a)
    cudafy_static_dependency(lz4 lz4.h liblz4.a)
    cudafy_static_dependency(pugixml pugixml.hpp libpugixml.a)
    cudafy_static_dependency(zstd zstd.h libzstd.a)
endif()
find_package(ZLIB REQUIRED)

# These are used as headers.
find_path(CUDAFY_BOOST_INCLUDE boost/nowide/utf/utf.hpp REQUIRED)
find_path(CUDAFY_EIGEN_INCLUDE Eigen/Core PATH_SUFFIXES eigen3 REQUIRED)
find_path(CUDAFY_KISSFFT_INCLUDE kissfft.hh PATH_SUFFIXES kissfft REQUIRED)
find_path(CUDAFY_FMT_INCLUDE fmt/core.h REQUIRED)
find_path(CUDAFY_XXHASH_INCLUDE xxhash.h REQUIRED)

find_package(Threads REQUIRED)
