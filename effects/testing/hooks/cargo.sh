# shellcheck shell=sh disable=SC2154,SC2086
# The part of shim.sh for cargo.

# Runs the user's arguments, with the lines of $1 as further flags.
run_targets() {
  flags=$1
  shift
  is_placed=
  by_lines
  for word; do
    shift
    if [ "$word" = -- ] && [ -z "$is_placed" ]; then
      is_placed=1
      set -- "$@" --no-fail-fast --message-format=json $flags
    fi
    set -- "$@" "$word"
  done
  by_words
  logged "$view" with_errors "$program" "$@"
}

# cargo runs nothing once one target does not compile, so each is then tried alone.
run_each_target() {
  by_lines
  names=$(for word; do
    shift
    [ "$word" != -- ] || is_past=1
    [ -n "${is_past-}" ] || set -- "$@" "$word"
  done && "$program" "$@" --test 2>&1 | awk '/^    [^ ]/ { print "--test=" $1 }')
  for target in ${targets:---lib
--bins
$names
--doc}; do
    run_targets "$target" "$@"
  done
}

run_all_that_builds() {
  run_targets "$targets" "$@"
  result=$?
  # The targets of a narrow run are guessed from their files.
  if [ -n "$targets" ] && grep -Eq '^error: no (library|test) target' "$log"; then
    targets=
    run_targets "" "$@"
    result=$?
  fi
  if [ -z "${names_targets-}" ] && grep -q '^error: could not compile' "$log" &&
    ! grep -Eq '^running [0-9]|^error: could not compile .* \((lib|build script)\)' "$log"; then
    (run_each_target "$@" >/dev/null)
  fi
  return $result
}

# Notes what the arguments ask for. Fails unless that is to run tests.
read_arguments() {
  command=
  previous=
  view=readable
  for word; do
    case $previous:$word in
      *:-h | *:--help | *:--no-run | *:--list | *:--format*) return 1 ;;
      *:--message-format=json* | --message-format:json*) view='cat' ;;
      *:--lib | *:--bin* | *:--test | *:--test=* | *:--tests | *:--doc) names_targets=1 ;;
      *:--example* | *:--bench* | *:--all-targets) names_targets=1 ;;
      *:--) has_dashes=1 ;;
      --config:* | --color:* | -Z:* | *:[-+]*) ;;
      *) command=${command:-$word} ;;
    esac
    case $previous:$word in
      --manifest-path:*) manifest=$word ;;
      *:--manifest-path=*) manifest=${word#*=} ;;
    esac
    previous=$word
  done
  [ "$command" = test ] || [ "$command" = t ]
}

run_tests() {
  read_arguments "$@" || return 0
  if is_narrow && [ ! -e "$selection/cargo" ]; then exit 0; fi
  open_log cargo || return 0
  workspace=$("$program" locate-project --workspace --message-format=plain \
    ${manifest:+--manifest-path "$manifest"} 2>/dev/null)
  printf 'grid-workspace %s\n' "${workspace%/*}" >>"$log"

  # The report is libtest's plain text, with a line for each test.
  export CARGO_TERM_COLOR=never CARGO_TERM_QUIET=false
  unset RUST_TEST_NOCAPTURE
  previous=
  for word; do
    shift
    case $previous:$word in
      *:-q | *:--quiet | *:--nocapture | *:--no-capture | *:--no-fail-fast) ;;
      *:--color | *:--color=* | --color:* | *:--message-format* | --message-format:*) ;;
      *:--exact) is_narrow || set -- "$@" "$word" ;;
      *) set -- "$@" "$word" ;;
    esac
    previous=$word
  done
  [ -n "${has_dashes-}" ] || set -- "$@" --
  targets=
  if is_narrow; then
    by_lines
    # shellcheck disable=SC2046
    set -- "$@" $(cat "$selection/cargo")
    [ -n "${names_targets-}" ] || targets=$(cat "$selection/cargo-targets")
  fi

  run_all_that_builds "$@"
  finish $?
}
