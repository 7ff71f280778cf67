cudafy_library(host USES cudafy_device cudafy_variants Threads::Threads)
target_include_directories(cudafy_host PUBLIC ${PROJECT_SOURCE_DIR}/include)
