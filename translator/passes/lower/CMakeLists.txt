cudafy_library(lower USES cudafy_analysis)
