# Any change to a stage that decides the CUDA C makes another translator, whose modules must not be mixed up with these.
set(patterns base/manifest base/cuda_headers translator toolchain)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM patterns APPEND /*)
file(GLOB_RECURSE translator_files CONFIGURE_DEPENDS ${patterns})
set(version_source ${CMAKE_CURRENT_BINARY_DIR}/translator_version.cpp)
set(script ${PROJECT_SOURCE_DIR}/cmake/SourceHash.cmake)
add_custom_command(OUTPUT ${version_source}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${version_source} -DVERSION=${PROJECT_VERSION} "-DFILES=${translator_files}"
        -P ${script}
    DEPENDS ${translator_files} ${script}
    VERBATIM)

cudafy_library(builder USES cudafy_handwritten cudafy_module cudafy_metadata cudafy_pipeline SOURCES ${version_source})
