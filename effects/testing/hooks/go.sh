# shellcheck shell=sh disable=SC2034,SC2154
# The part of shim.sh for go.

# The selected packages that the pattern $1, such as ./..., takes in.
packages_in() {
  root=$(cd "${1%...}" 2>/dev/null && pwd -P) || return
  while IFS= read -r package; do
    case $package/ in "$root"/*) ;; *) continue ;; esac
    for file in "$package"/*_test.go; do [ -e "$file" ] || continue 2; done
    module=$package
    while [ "$module" != "$root" ] && [ ! -e "$module/go.mod" ]; do module=${module%/*}; done
    [ "$module" != "$root" ] || printf '%s\n' "${1%/...}${package#"$root"}"
  done <"$selection/go-folders"
}

run_tests() {
  if [ "${1-}" = -C ] && [ "${3-}" = test ] && cd "$2" 2>/dev/null; then
    shift 2
    (run_tests "$@" && exec "$program" "$@")
    exit
  fi
  [ "${1-}" = test ] || return 0
  shift
  filter=readable
  for word; do
    case ${word#-} in
      c | n | h | help | -help | list | list=* | C | C=*) return 0 ;;
      json | -json) filter='cat' ;;
      v | -v | v=true) verbose=1 ;;
    esac
  done
  if is_narrow && [ ! -e "$selection/go" ]; then exit 0; fi
  open_log go || return 0
  "$program" list -m -f 'grid-module {{.Path}} {{.Dir}}' >>"$log" 2>/dev/null ||
    printf 'grid-module _%s %s\n' "$PWD" "$PWD" >>"$log"
  printf 'grid-module command-line-arguments %s\n' "$(pwd -P)" >>"$log"

  previous=
  for word; do
    shift
    words=
    case $previous:$word in
      *:-failfast) continue ;;
      *-coverpkg:*) ;;
      *:./... | *:./*/...) ! is_narrow || words=$(packages_in "$word") ;;
    esac
    # shellcheck disable=SC2086
    if [ -n "$words" ]; then by_lines && set -- "$@" $words; else set -- "$@" "$word"; fi
    by_words
    previous=$word
  done
  if is_narrow && IFS= read -r word <"$selection/go"; then set -- "$word" "$@"; fi
  logged "$filter" "$program" test -json -count=1 "$@"
  finish $?
}
