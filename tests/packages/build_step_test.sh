#!/bin/bash
# The build step, in a program that refers to a library of kernels, which calls into a third assembly.
# shellcheck source=tests/packages/harness.sh
source "$(dirname "$0")/harness.sh"

out=App/bin/Debug/net10.0
build() { sdk build App --no-restore "$@"; }
run() { without_toolkit dotnet $out/App.dll; }
inspect() { "$NUGET_PACKAGES/cudafy/$CudafyVersion/runtimes/linux-x64/bin/cudafy" inspect "$@"; }
module_times() { stat --format '%n %y' {App,Kernels}/obj/Debug/net10.0/*.cdfy; }

leaves_a_module_beside_each_assembly_with_kernels() {
    sdk build App -warnAsError
    exists $out/App.cdfy $out/Kernels.cdfy
    absent $out/Helpers.cdfy
    prints "program 9 compiled; library 3,6,9 compiled" run
    grep -q 'T:Cudafy.Host.GPGPU' "$NUGET_PACKAGES/cudafy/$CudafyVersion/lib/net10.0/Cudafy.NET.xml"
}

does_nothing_when_nothing_changed() {
    local before
    before=$(module_times)
    build
    [[ $(module_times) == "$before" ]]
    exists $out/App.cdfy $out/Kernels.cdfy
}

follows_an_edit_that_leaves_the_reference_assembly_alone() {
    sed -i 's/value \* 3/value * 5/' Helpers/Numbers.cs
    build
    prints "library 5,10,15 compiled" run
}

replaces_a_deleted_module() {
    rm App/obj/Debug/net10.0/App.cdfy $out/App.cdfy
    build
    exists $out/App.cdfy
}

takes_options_from_properties() {
    CudafyArchitectures='sm_80;sm_90' build -p:CudafyFloatMode=exact -p:CudafyChecks=false
    local expected
    for expected in sm_80 sm_90 exact; do
        prints "$expected" inspect $out/App.cdfy
    done
    prints "checks off" inspect $out/App.cdfy
    prints "program 9 compiled" run
}

keeps_the_letter_of_an_architecture() {
    CudafyArchitectures=sm_90a build
    prints ".target sm_90a" inspect --ptx $out/App.cdfy
    prints "program 9 compiled" run
}

maps_the_paths_in_a_module() {
    PathMap="$work=/_/" build --no-incremental
    if grep -F "new project" $out/{App,Kernels}.cdfy; then die "the builder's folder is in the module"; fi
    grep -qF /_/Helpers/ $out/Kernels.cdfy
    prints "program 9 compiled; library 5,10,15 compiled" run
}

warns_once_without_a_compiler_and_the_program_runs() {
    without_toolkit build >log
    [[ $(<log) == *"warning CDFY9001"*" 1 Warning(s)"* ]] || die "$(<log)"
    prints "program 9 source; library 5,10,15 source" run
}

fails_at_the_line_of_a_refusal() {
    if build -p:DefineConstants=REFUSED >log; then die "the build succeeded"; fi
    grep -E 'Variants\.cs\(13,[0-9]+\): error CDFY[0-9]{4}: ' log || die "$(<log)"
}

leaves_a_generic_kernel_for_run_time() {
    build -p:DefineConstants=GENERIC -warnAsError
    prints "generic 42" run
}

only_warns_where_the_command_cannot_run() {
    prints "warning CDFY9004" build -p:CudafyCommand="$work/absent"
    absent $out/App.cdfy $out/Kernels.cdfy
    prints "program 9 source; library 5,10,15 source" run
}

tries_again_once_the_command_can_run() {
    cp -r "$NUGET_PACKAGES/cudafy/$CudafyVersion/runtimes/linux-x64" own
    chmod -x own/bin/cudafy
    prints "warning CDFY9004" build -p:CudafyCommand="$work/own/bin/cudafy"
    chmod +x own/bin/cudafy
    build -p:CudafyCommand="$work/own/bin/cudafy"
    exists $out/App.cdfy
}

builds_again_once_nvrtc_is_installed() {
    local before
    mkdir -p toolkit/lib
    CUDA_HOME=$work/toolkit build
    before=$(module_times)
    touch toolkit/lib/libnvrtc.so.12
    CUDA_HOME=$work/toolkit build
    [[ $(module_times) != "$before" ]]
}

is_cleaned() {
    build
    sdk clean App
    [[ -z $(find App Kernels -name '*.cdfy' -o -path '*/obj/*/cudafy/*') ]]
}

can_be_turned_off() {
    build
    build -p:CudafyBuild=false
    absent $out/App.cdfy $out/Kernels.cdfy
    prints "program 9 source; library 5,10,15 source" run
}

translates_a_library_that_is_named_like_the_framework() {
    sed -i 's| />|><PropertyGroup><AssemblyName>System.Helpers</AssemblyName></PropertyGroup></Project>|' Helpers/Helpers.csproj
    sdk build App
    exists $out/System.Helpers.dll
    prints "library 5,10,15 compiled" run
}

use_sample_projects
run_tests \
    leaves_a_module_beside_each_assembly_with_kernels \
    does_nothing_when_nothing_changed \
    follows_an_edit_that_leaves_the_reference_assembly_alone \
    replaces_a_deleted_module \
    takes_options_from_properties \
    keeps_the_letter_of_an_architecture \
    maps_the_paths_in_a_module \
    warns_once_without_a_compiler_and_the_program_runs \
    fails_at_the_line_of_a_refusal \
    leaves_a_generic_kernel_for_run_time \
    only_warns_where_the_command_cannot_run \
    tries_again_once_the_command_can_run \
    builds_again_once_nvrtc_is_installed \
    is_cleaned \
    can_be_turned_off \
    translates_a_library_that_is_named_like_the_framework
