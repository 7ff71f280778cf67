cmake_minimum_required(VERSION 3.22)
project(Cudafy VERSION 2.0.0 LANGUAGES C CXX)

option(CUDAFY_TESTS "Build the C++ tests" ${PROJECT_IS_TOP_LEVEL})
option(CUDAFY_WERROR "Treat the compiler's warnings as errors" ${PROJECT_IS_TOP_LEVEL})

# Whether libcudafy_llvm is built. Without it, the emulator runs no native code.
if(NOT WIN32)
    set(CUDAFY_CLANG ON)
endif()

include(cmake/Targets.cmake)
include(cmake/Sanitizers.cmake)
include(cmake/Dependencies.cmake)
if(CUDAFY_CLANG)
    include(cmake/Llvm.cmake)
endif()
include(cmake/CSharp.cmake)

# Data flows down this list, and each folder may use only those above it.
add_subdirectory(base)
add_subdirectory(translator)
add_subdirectory(toolchain)
add_subdirectory(module)
add_subdirectory(runtime)
add_subdirectory(emulator)
add_subdirectory(abi)
add_subdirectory(cli)
include(cmake/Install.cmake)

if(CUDAFY_TESTS)
    enable_testing()
    add_subdirectory(tests/cpp)
endif()
