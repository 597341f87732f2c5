# shellcheck shell=bash
# Completes Grid's commands, flags and cards. gridctl works out the choices.
_gridctl() {
  local word words=()
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}" "${COMP_WORDS[COMP_CWORD]-}"; do
    words+=("--word=$word")
  done
  mapfile -t COMPREPLY < <("${COMP_WORDS[0]}" completion bash "${words[@]}" 2>/dev/null)
}
complete -o default -F _gridctl gridctl grid
