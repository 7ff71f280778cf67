# The mock has the driver's file name and the tests are linked to it, so it is what the runtime finds by that name.
add_library(mock_driver SHARED mock_driver/driver.cpp mock_driver/defaults.cpp)
target_include_directories(mock_driver PRIVATE $<TARGET_PROPERTY:cudafy_cuda,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(mock_driver PROPERTIES
    OUTPUT_NAME cuda
    SOVERSION 1
    UNITY_BUILD OFF
    CXX_VISIBILITY_PRESET default
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/mock_driver)
# The first definition wins. Windows could not export a weak one.
target_link_options(mock_driver PRIVATE LINKER:--allow-multiple-definition)
cudafy_warnings(mock_driver)

if(WIN32)
    # A program's own folder is searched first.
    set_target_properties(mock_driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_options(mock_driver PRIVATE LINKER:--export-all-symbols)
endif()

# These need our Clang, or would take the headers of NVIDIA's toolkit for Linux.
cudafy_test(runtime cudafy_abi mock_driver LINUX declarations_test.cpp emulator_variants_test.cpp
    maths_declarations_test.cpp old_files_test.cpp tuning_test.cpp)
add_dependencies(runtime_tests translator_fixtures)
if(CUDAFY_CLANG)
    add_dependencies(runtime_tests cudafy_llvm)
endif()
target_compile_definitions(runtime_tests PRIVATE FIXTURES="${CMAKE_CURRENT_BINARY_DIR}/../translator/fixtures")

if(WIN32)
    return()
endif()

find_path(CUDAFY_CUDA_INCLUDE cuda.h
    HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda
    PATH_SUFFIXES include targets/x86_64-linux/include)
if(CUDAFY_CUDA_INCLUDE)
    target_include_directories(runtime_tests SYSTEM PRIVATE ${CUDAFY_CUDA_INCLUDE})
endif()

# scripts/install leaves these headers in the tools folder.
find_path(CUDAFY_MATHS_INCLUDE cublas_v2.h
    HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda
        $ENV{XDG_CACHE_HOME}/cudafy-tools/maths-headers $ENV{HOME}/.cache/cudafy-tools/maths-headers
    PATH_SUFFIXES include targets/x86_64-linux/include)
if(CUDAFY_MATHS_INCLUDE)
    target_include_directories(runtime_tests SYSTEM PRIVATE ${CUDAFY_MATHS_INCLUDE})
endif()
