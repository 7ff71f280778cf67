cudafy_library(platform USES cudafy_support Threads::Threads ${CMAKE_DL_LIBS})

# What each of our shared libraries links.
add_library(cudafy_shared_library STATIC shared_library/no_exit_destructors.cpp)
target_link_options(cudafy_shared_library INTERFACE LINKER:--wrap=__cxa_atexit LINKER:--undefined=__wrap___cxa_atexit)
