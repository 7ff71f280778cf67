cudafy_library(variants USES cudafy_device cudafy_platform Threads::Threads)
