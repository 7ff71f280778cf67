# shellcheck shell=bash
# What every script needs: the repository's root as the working folder, the tools on the path, and a few helpers.
set -euo pipefail
shopt -s nullglob inherit_errexit

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
tools=${XDG_CACHE_HOME:-$HOME/.cache}/cudafy-tools
export CUDAFY_TOOLS=$tools
# shellcheck disable=SC2034
older_nvrtc_versions=(12.0 12.9)
# shellcheck disable=SC2034
dotnet8=$tools/dotnet-8/lib/dotnet
cd "$root"

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 MSBUILDDISABLENODEREUSE=1
# With these, a checkout in another folder hits the same compiler cache.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

say() { printf '== %s\n' "$*" >&2; }
has() { command -v "$1" >/dev/null; }
in_ci() { [[ ${CI:-} == true ]]; }

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# Prints the comment at the top of the running script, and exits with the given status.
usage() {
    sed -n '2,/^[^#]/s/^# \?//p' "$root/scripts/${0##*/}"
    exit "$1"
}

has_dotnet_sdk() { has dotnet && [[ $(dotnet --list-sdks) =~ (^|$'\n')10\. ]]; }
has_nvcc() { has nvcc || [[ -x ${CUDA_PATH:-${CUDA_HOME:-/usr/local/cuda}}/bin/nvcc ]]; }

# Takes up what scripts/install has put in the tools folder.
use_tools() {
    if [[ -z ${CUDA_PATH:-}${CUDA_HOME:-} && -x $tools/cuda/bin/nvcc ]]; then
        export CUDA_PATH=$tools/cuda
    fi
    if [[ -x $tools/dotnet/lib/dotnet/dotnet ]] && ! has_dotnet_sdk; then
        export DOTNET_ROOT=$tools/dotnet/lib/dotnet
        PATH=$DOTNET_ROOT:$PATH
    fi
}

# install_tools <build, package or all> installs what is missing, once for a script and those that it calls.
install_tools() {
    local level=$1
    if [[ ${CUDAFY_TOOLS_INSTALLED:-} != all && ${CUDAFY_TOOLS_INSTALLED:-} != "$level" &&
        "${CUDAFY_TOOLS_INSTALLED:-} $level" != "package build" ]]; then
        scripts/install "$level"
        export CUDAFY_TOOLS_INSTALLED=$level
    fi
    use_tools
}

version() { sed -n 's/^project(Cudafy VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt; }

# write_solution <name> projects... writes a solution of the projects, and prints its path.
write_solution() {
    local solution=build/$1.slnx
    shift
    mkdir -p build
    {
        echo '<Solution>'
        printf '  <Project Path="../%s" />\n' "$@"
        echo '</Solution>'
    } >"$solution"
    echo "$solution"
}

# build_projects projects... builds them in one MSBuild run, since each start costs seconds.
build_projects() {
    dotnet msbuild "$(write_solution projects "$@")" -restore -property:Configuration=Release -maxCpuCount:1 \
        -verbosity:quiet -terminalLogger:off
}

project_name() { basename "${1%.*}"; }
project_output() { echo "$root/build/dotnet/bin/$(project_name "$1")/release"; }
project_assembly() { echo "$(project_output "$1")/$(project_name "$1").dll"; }

use_tools
