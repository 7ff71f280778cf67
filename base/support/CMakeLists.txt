cudafy_library(support)
target_include_directories(cudafy_support SYSTEM PUBLIC ${CUDAFY_BOOST_INCLUDE} ${CUDAFY_FMT_INCLUDE})
