#!/bin/bash
# Published programs and packed libraries keep their built modules, and need no compiler.
# shellcheck source=tests/packages/harness.sh
source "$(dirname "$0")/harness.sh"

# publishes <folder> options...
publishes() {
    sdk publish App --output "$published/$1" "${@:2}"
    prints "program 9 compiled; library 3,6,9 compiled" without_toolkit "$published/$1/App"
}

plain() {
    publishes plain
    grep -q 'The Cudafy contributors' "$published/plain/Cudafy-NOTICES.txt"
    grep -q 'TERMS AND CONDITIONS FOR USE' "$published/plain/Cudafy-NOTICES.txt"
}

a_platform_that_cannot_work_is_refused() {
    if sdk publish App --runtime linux-musl-x64 --no-self-contained -p:UseAppHost=false >log; then die "it was published"; fi
    grep 'error CDFY9005.*linux-musl-x64' log || die "$(<log)"
    if dotnet msbuild App -target:PrepareForPublish -property:PublishAot=true >log; then die "it was accepted"; fi
    grep 'error CDFY9005.*PublishAot' log || die "$(<log)"
}

single_file_and_ready_to_run() {
    publishes single --runtime linux-x64 --no-self-contained -p:PublishSingleFile=true -p:PublishReadyToRun=true
    absent "$published"/single/*.dll
}

single_file_with_a_kernel_left_for_run_time() {
    publishes generic --runtime linux-x64 --no-self-contained -p:PublishSingleFile=true -p:DefineConstants=GENERIC
    absent "$published"/generic/*.dll
    prints "generic 42" without_toolkit "$published/generic/App"
}

# The mock driver runs no kernel, but takes only PTX that has the entry point.
the_built_in_clang_serves_the_build_and_the_program() {
    publishes clang -p:CudafyCompiler=clang -p:DefineConstants=GENERIC
    prints Clang "$root/build/bin/cudafy" inspect "$published/clang/App.cdfy"
    prints "generic 0" env CUDAFY_COMPILER=clang CUDAFY_DEVICE=cuda LD_LIBRARY_PATH="$root/build/tests/mock_driver" "$published/clang/App"
}

trimmed() {
    publishes trimmed --runtime linux-x64 --self-contained -p:PublishTrimmed=true
    absent "$published/trimmed/System.Net.Mail.dll"
}

packed_library() {
    sdk pack Helpers --output feed
    sed -i 's|</Project>|<PropertyGroup><TargetFramework /><TargetFrameworks>net10.0</TargetFrameworks></PropertyGroup>&|' \
        Kernels/Kernels.csproj
    sdk pack Kernels --output feed
    sdk publish Consumer --output "$published/consumer"
    prints "library 3,6,9 compiled" without_toolkit dotnet Consumer/bin/Release/net10.0/Consumer.dll
    prints "library 3,6,9 compiled" without_toolkit "$published/consumer/Consumer"
}

use_sample_projects
run_tests plain single_file_and_ready_to_run single_file_with_a_kernel_left_for_run_time trimmed \
    the_built_in_clang_serves_the_build_and_the_program a_platform_that_cannot_work_is_refused packed_library
