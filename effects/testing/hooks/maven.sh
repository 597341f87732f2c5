# shellcheck shell=sh disable=SC2154
# The part of shim.sh for Maven.

run_tests() {
  for word; do
    case $word in
      -DskipTests | -DskipTests=true | -Dmaven.test.skip | -Dmaven.test.skip=true) return 0 ;;
      test | *:test | *integration-test | package | verify | install) runs_tests=1 ;;
    esac
  done
  [ -n "${runs_tests-}" ] || return 0
  if is_narrow && [ ! -e "$selection/maven" ]; then exec "$program" "$@" -DskipTests; fi
  open_log maven || return 0

  if is_narrow; then
    by_lines
    # shellcheck disable=SC2046
    set -- "$@" $(cat "$selection/maven") -Djacoco.skip=true -DfailIfNoTests=false \
      -Dsurefire.failIfNoSpecifiedTests=false -Dfailsafe.failIfNoSpecifiedTests=false \
      -Dit.failIfNoSpecifiedTests=false
    by_words
  else
    echo grid-runs-tests >>"$log"
  fi
  case " $* " in
    *" -f"[fn]" "* | *" -fae "* | *" --fail-"*) ;;
    *) set -- --fail-at-end "$@" ;;
  esac
  logged cat with_errors "$program" "$@"
  finish $?
}
