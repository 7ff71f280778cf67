cudafy_library(optimise USES cudafy_lower)
