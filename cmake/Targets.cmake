# How every C++ target of the project is declared.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# Most of a file's time goes on the headers and templates that it shares with its neighbours, so a target is one unit.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

function(cudafy_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
        $<$<BOOL:${CUDAFY_WERROR}>:-Werror>)
endfunction()

# cudafy_sources(<variable> files...) gives this folder's .cpp files, but for those.
function(cudafy_sources variable)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    list(REMOVE_ITEM sources "" ${ARGN})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# cudafy_library(<name> [USES targets...] [SOURCES extra files...] [WITHOUT files...])
# Builds this folder's .cpp files as cudafy_<name>. Its headers are included as "<name>/file.h", and only
# by targets that use it: each target has an include root of its own, so a wrong-way include fails to build.
function(cudafy_library name)
    cmake_parse_arguments(ARG "" "" "USES;SOURCES;WITHOUT" ${ARGN})
    cudafy_sources(sources ${ARG_WITHOUT})
    set(root ${PROJECT_BINARY_DIR}/include/${name})
    file(MAKE_DIRECTORY ${root})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${name} SYMBOLIC)
    if(sources OR ARG_SOURCES)
        add_library(cudafy_${name} STATIC ${sources} ${ARG_SOURCES})
        target_include_directories(cudafy_${name} PUBLIC ${root})
        target_link_libraries(cudafy_${name} PUBLIC ${ARG_USES})
        cudafy_warnings(cudafy_${name})
    else()
        add_library(cudafy_${name} INTERFACE)
        target_include_directories(cudafy_${name} INTERFACE ${root})
        target_link_libraries(cudafy_${name} INTERFACE ${ARG_USES})
    endif()
endfunction()

# cudafy_embed(<variable> <function> <base folder> files...)
# Sets <variable> to a generated source that defines `std::span<const EmbeddedFile> cudafy::<function>()`.
# A file is named by its path from the base folder, or by its bare name if it lies elsewhere.
function(cudafy_embed variable function base)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
    set(script ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
    add_custom_command(OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -DFUNCTION=${function} -DBASE=${base} "-DFILES=${ARGN}" -P ${script}
        DEPENDS ${ARGN} ${script}
        VERBATIM)
    set(${variable} ${output} PARENT_SCOPE)
endfunction()

# cudafy_test(<name> targets... [LINUX files...])
# Builds this folder's .cpp files as the GoogleTest program build/tests/<name>_tests. Some may be for Linux alone.
function(cudafy_test name)
    cmake_parse_arguments(ARG "" "" "LINUX" ${ARGN})
    if(WIN32)
        cudafy_sources(sources ${ARG_LINUX})
    else()
        cudafy_sources(sources)
    endif()
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${ARG_UNPARSED_ARGUMENTS} GTest::gtest_main)
    # Optimising test code costs minutes and buys nothing.
    target_compile_options(${name}_tests PRIVATE -O0)
    set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    cudafy_warnings(${name}_tests)
    add_test(NAME ${name} COMMAND ${name}_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    # LLVM's allocators poison memory in our copies of their inline code, and its own copies never unpoison it.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=allow_user_poisoning=0)
endfunction()
