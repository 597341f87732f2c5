# shellcheck shell=sh disable=SC2154
# The part of shim.sh for Gradle. Only init.gradle can tell whether tests are run.

run_tests() {
  open_log gradle || return 0
  for word; do
    shift
    case $word in
      --fail-fast | --continue | --configuration-cache) ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  # The configuration cache cannot hold what init.gradle adds.
  logged cat with_errors "$program" --init-script "$hooks/init.gradle" --continue \
    -Dorg.gradle.configuration-cache=false -Dorg.gradle.unsafe.configuration-cache=false "$@"
  finish $?
}
