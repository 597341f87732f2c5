# shellcheck shell=bash
# Sourced by the scripts in this folder. It leaves them in the root of the repository.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
PATH=$PATH:/usr/sbin:/sbin

say() {
  printf '==> %s\n' "$*" >&2
}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

usage() {
  printf 'usage: scripts/%s %s\n' "${0##*/}" "$1" >&2
  exit 2
}

# Outside the tree, so that every clone on this machine shares it.
cache_folder() {
  echo "${XDG_CACHE_HOME:-${HOME:-$(getent passwd "$EUID" | cut -d: -f6)}/.cache}/grid-dev"
}

# One compiler for each core, as far as there are two gibibytes of memory for each.
job_count() {
  local kib limit jobs
  kib=$(awk '/^MemAvailable:/ { print $2 }' /proc/meminfo)
  limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
  if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then kib=$((limit / 1024)); fi
  jobs=$((kib / 1024 / 1024 / 2))
  if ((jobs > $(nproc))); then jobs=$(nproc); fi
  echo $((jobs > 1 ? jobs : 1))
}

# Builds the targets that follow the name of a preset.
build_preset() {
  cmake --preset "$1" --log-level=WARNING >/dev/null ||
    die "CMake could not configure the build; scripts/install-deps build installs what it needs"
  cmake --build --preset "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}" \
    --target "${@:2}"
}
