cudafy_library(platform USES cudafy_support Threads::Threads ${CMAKE_DL_LIBS})
