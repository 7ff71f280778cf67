cudafy_library(toolchain USES cudafy_manifest cudafy_platform)
add_subdirectory(clang)
add_subdirectory(handwritten)
