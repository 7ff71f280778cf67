cudafy_library(import USES cudafy_analysis cudafy_clr)
