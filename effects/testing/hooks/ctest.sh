# shellcheck shell=sh disable=SC2154
# The part of shim.sh for ctest.

run_tests() {
  previous=
  test_folder=.
  for word; do
    case $word in
      -N | --show-only* | --version | -h | --help* | --print-labels | --list-presets) return 0 ;;
      -S | --script | --build-and-test) return 0 ;;
    esac
    case $previous in
      --output-junit) own_report=$word ;;
      --test-dir) test_folder=$word ;;
      --preset) test_folder= ;;
    esac
    previous=$word
  done
  # It writes one report only, which can be passed on if it is known where to.
  case ${own_report-/} in
    /*) ;;
    *) [ -n "$test_folder" ] && own_report=$test_folder/$own_report || return 0 ;;
  esac
  case $("$program" --help 2>&1) in *--output-junit*) ;; *) return 0 ;; esac
  if is_narrow && [ ! -e "$selection/ctest" ]; then exit 0; fi
  open_log ctest || return 0

  for word; do
    shift
    [ "$word" = --stop-on-failure ] || set -- "$@" "$word"
  done
  if is_narrow; then
    by_lines
    # shellcheck disable=SC2046
    set -- "$@" --no-tests=ignore $(cat "$selection/ctest")
  fi
  report=$folder/${log##*/}
  logged cat "$program" "$@" --output-junit "$report"
  result=$?
  [ -z "${own_report-}" ] || { mkdir -p "${own_report%/*}" && cat "$report" >"$own_report"; }
  exit $result
}
