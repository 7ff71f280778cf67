cudafy_library(handwritten USES cudafy_toolchain)
target_link_libraries(cudafy_handwritten PRIVATE cudafy::lz4 cudafy::zstd)
