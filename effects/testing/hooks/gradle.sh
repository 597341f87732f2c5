# shellcheck shell=sh disable=SC2154
# The part of shim.sh for Gradle. Only init.gradle can tell whether tests are run.

run_tests() {
  open_log gradle || return 0
  for word; do
    shift
    [ "$word" = --fail-fast ] || [ "$word" = --continue ] || set -- "$@" "$word"
  done
  logged cat with_errors "$program" --init-script "$hooks/init.gradle" --continue "$@"
  finish $?
}
