file(GLOB vector_sources CONFIGURE_DEPENDS vector/*.cpp)
cudafy_library(compiler USES cudafy_clang cudafy_contract SOURCES ${vector_sources})
# The time goes in LLVM's own code, so optimising this harder only slows the build.
target_compile_options(cudafy_compiler PRIVATE $<$<CONFIG:Release>:-O1>)

add_library(cudafy_llvm SHARED $<TARGET_OBJECTS:cudafy_clang> $<TARGET_OBJECTS:cudafy_compiler>)
target_link_libraries(cudafy_llvm PRIVATE cudafy_compiler cudafy_shared_library)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(cudafy_llvm PROPERTIES LINK_DEPENDS ${exports})
target_link_options(cudafy_llvm PRIVATE LINKER:--version-script=${exports} LINKER:--gc-sections
    $<$<CONFIG:Release>:LINKER:--strip-all> $<$<NOT:$<BOOL:${CUDAFY_SANITIZE}>>:LINKER:--no-undefined>)
