# shellcheck shell=sh disable=SC2154
# The part of shim.sh for CMake. The target `test` that it generates starts ctest by its path, so
# that is told here to write a report, which tree_scan.cpp knows by its name.

run_tests() {
  [ $# -gt 0 ] || return 0
  for word; do
    case $word in
      --build | --install | --workflow | --open | -E | -P* | --find-package | -N) return 0 ;;
      --version | -h | --help* | --list-presets* | --system-information) return 0 ;;
      *CMAKE_CTEST_ARGUMENTS*) return 0 ;;
    esac
  done
  case $(ctest --help 2>&1) in *--output-junit*) ;; *) return 0 ;; esac
  exec "$program" "$@" --no-warn-unused-cli '-DCMAKE_CTEST_ARGUMENTS=--output-junit;grid-ctest.xml'
}
