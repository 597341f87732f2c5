#!/bin/sh
# shim.sh PROGRAM ARGUMENT...: stands in for a program, with the same exit status.
#
# A test runner is made to report, by its own file here. Python and Node get back the hooks that a
# script has replaced.

hooks=${0%/*}
folder=${hooks%/*}
selection=$folder/selection
program=$1
shift

# With the shims on its PATH, a version manager could start this one again for ever, and
# CMake would note their paths for later runs.
leave_path() {
  rest=$PATH:
  kept=
  while [ -n "$rest" ]; do
    [ "${rest%%:*}" = "$folder/shims" ] || kept=$kept${rest%%:*}:
    rest=${rest#*:}
  done
  PATH=${kept%:}
}

restore_hooks() {
  case :${PYTHONPATH-}: in
    *:"$hooks":*) ;;
    *) export PYTHONPATH="$hooks${PYTHONPATH:+:$PYTHONPATH}" ;;
  esac
  case ${NODE_OPTIONS-} in
    *"$hooks/node_hook.cjs"*) ;;
    *) export NODE_OPTIONS="--require \"$hooks/node_hook.cjs\" ${NODE_OPTIONS-}" ;;
  esac
}

# From here on, what is not quoted is split at line ends only, and is no pattern.
by_lines() {
  set -f
  IFS='
'
}

by_words() {
  set +f
  unset IFS
}

is_narrow() {
  [ -d "$selection" ]
}

# Makes the file $log for a report in the format $1. Fails if no report can be made.
open_log() {
  for tool in awk cat grep tee; do command -v "$tool" >/dev/null || return; done
  log=$(mktemp "$folder/reports/$1.XXXXXXXX" 2>/dev/null) || return
  export GRID_IN_TEST=1
}

# Runs a command, and adds its output to the log. The user sees it through the filter $1.
logged() {
  shown_by=$1
  shift
  { status=$({ { "$@" 3>&- 4>&-; echo $? >&3; } | tee -a "$log" | "$shown_by" >&4; } 3>&1); } 4>&1
  return "${status:-1}"
}

with_errors() {
  "$@" 2>&1
}

readable() {
  awk -v verbose="${verbose-}" -f "$hooks/readable.awk"
}

# Ends the log, and exits with $1.
finish() {
  printf '\ngrid-end\n' >>"$log"
  exit "$1"
}

leave_path
if [ -z "${GRID_IN_TEST-}" ]; then
  restore_hooks
  case ${program##*/} in
    go) script=go.sh ;;
    cargo) script=cargo.sh ;;
    ctest) script=ctest.sh ;;
    mvn | mvnw) script=maven.sh ;;
    gradle | gradlew) script=gradle.sh ;;
    cmake) script=cmake.sh ;;
    *) script= && export GRID_SHIMS_TAKEN=1 ;; # The hooks put them back.
  esac
  # Each defines run_tests, which returns only if the program is not asked to run tests.
  # shellcheck disable=SC1090
  [ -n "$script" ] && [ -r "$hooks/$script" ] && . "$hooks/$script" && run_tests "$@"
fi
exec "$program" "$@"
