cudafy_library(support)
target_include_directories(cudafy_support SYSTEM PUBLIC ${CUDAFY_FMT_INCLUDE})
