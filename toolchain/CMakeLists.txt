cudafy_library(toolchain USES cudafy_platform)
add_subdirectory(llvm_library)
add_subdirectory(clang)
add_subdirectory(handwritten)
