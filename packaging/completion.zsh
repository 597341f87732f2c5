#compdef gridctl grid
# Completes Grid's commands, flags and cards. gridctl works out the choices.
_gridctl() {
  local word
  local -a typed choices
  for word in "${(@)words[2,CURRENT]}"; do typed+=("--word=$word"); done
  choices=(${(f)"$("$words[1]" completion zsh "${typed[@]}" 2>/dev/null)"})
  if (($#choices)); then _describe -V gridctl choices; else _files; fi
}
if [[ $funcstack[1] == _gridctl ]]; then _gridctl "$@"; else compdef _gridctl gridctl grid; fi
