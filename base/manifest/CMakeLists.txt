cudafy_library(manifest USES cudafy_support)
