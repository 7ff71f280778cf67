# cudafy::llvm is Clang and LLVM 19 as static archives, from which the linker takes what is used. Their own CMake
# packages would add Z3, libxml2 and every back end.

find_program(CUDAFY_LLVM_CONFIG NAMES llvm-config-19 llvm-config HINTS /usr/lib/llvm-19/bin REQUIRED)
execute_process(COMMAND ${CUDAFY_LLVM_CONFIG} --version --includedir --libdir
    OUTPUT_VARIABLE answers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n" ";" answers "${answers}")
list(POP_FRONT answers llvm_version llvm_include llvm_lib)
if(NOT llvm_version MATCHES "^19\\.")
    message(FATAL_ERROR "${CUDAFY_LLVM_CONFIG} is LLVM ${llvm_version}. Set CUDAFY_LLVM_CONFIG to that of LLVM 19.")
endif()

execute_process(COMMAND ${CUDAFY_LLVM_CONFIG} --link-static --libfiles
        x86codegen x86asmparser nvptxcodegen linker passes coverage frontendopenmp frontenddriver frontendhlsl option windowsdriver
    OUTPUT_VARIABLE archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(archives UNIX_COMMAND "${archives}")
foreach(part CodeGen Frontend Driver Parse Serialization Sema APINotes Analysis ASTMatchers Edit AST Lex Basic Support)
    list(APPEND archives ${llvm_lib}/libclang${part}.a)
endforeach()
find_library(CUDAFY_ZSTD_ARCHIVE libzstd.a REQUIRED)

add_library(cudafy::llvm INTERFACE IMPORTED GLOBAL)
target_include_directories(cudafy::llvm INTERFACE ${llvm_include})
target_link_libraries(cudafy::llvm INTERFACE
    -Wl,--start-group ${archives} -Wl,--end-group ${CUDAFY_ZSTD_ARCHIVE} ZLIB::ZLIB Threads::Threads ${CMAKE_DL_LIBS})
