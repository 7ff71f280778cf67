# The build under AddressSanitizer and UndefinedBehaviorSanitizer, and the fuzzers that come with it.

option(CUDAFY_SANITIZE "Build with ASan and UBSan, and build the fuzzers (needs Clang)" OFF)

if(CUDAFY_SANITIZE)
    # vptr needs type information for every class, which LLVM's may lack. Tracing comparisons doubles a run's time.
    add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr -fno-sanitize-recover=all
        -fno-sanitize-coverage=trace-cmp,stack-depth -fno-omit-frame-pointer -gline-tables-only)
    add_link_options(-fsanitize=address,undefined)
endif()

# cudafy_fuzzer(<name> SOURCES files... USES targets... [SEEDS files or folders...] [RUNS count] [OPTIONS flags...])
# In the sanitizer build this is the libFuzzer program fuzz/<name>_fuzzer, and the test fuzz_<name>: a short run with
# a fixed seed. Other builds only compile the sources.
function(cudafy_fuzzer name)
    cmake_parse_arguments(ARG "" "RUNS" "SOURCES;USES;SEEDS;OPTIONS" ${ARGN})
    if(CUDAFY_SANITIZE)
        add_executable(${name}_fuzzer ${ARG_SOURCES})
        target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
        set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
        if(NOT ARG_RUNS)
            set(ARG_RUNS 5000)
        endif()
        configure_file(${PROJECT_SOURCE_DIR}/cmake/fuzz.sh.in ${PROJECT_BINARY_DIR}/fuzz/${name} @ONLY
            FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
        add_test(NAME fuzz_${name} COMMAND ${PROJECT_BINARY_DIR}/fuzz/${name} -seed=1 -runs=${ARG_RUNS})
    else()
        add_library(${name}_fuzzer OBJECT ${ARG_SOURCES})
    endif()
    target_link_libraries(${name}_fuzzer PRIVATE ${ARG_USES})
    cudafy_warnings(${name}_fuzzer)
endfunction()
