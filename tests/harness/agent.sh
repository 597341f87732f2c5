#!/bin/sh
# A scripted `command` agent. Usage: agent.sh FOLDER
# shellcheck disable=SC2119,SC2120 # The scripts that it runs pass the arguments.
#
# The nth run of a role on a card runs FOLDER/script/ROLE.n, or else the last such file, or else
# does the role's job properly. Scripts have $T (FOLDER) and the functions below. Each run leaves
# its prompt, environment and folder in FOLDER/calls/RUN.
T=$1
export T

# Each prints a good report. The arguments are further lines of its grid block.
plan() {
  printf '## Plan\nAdd a module.\n\n## Tasks\n- [ ] Write it\n- [ ] Test it\n\n## Related\nNone.\n'
  block "$@"
}
review() {
  printf '## Summary\nDone.\n\n## Review\n### Summary\nAdded a module.\n### Changes\nOne file.\n'
  printf '### How to verify\nRun the tests.\n### Risks\nNone.\n'
  block "$@"
}
verdict() {
  printf '## Verification\nI looked.\n'
  block "verdict: $1"
}
block() {
  [ $# -eq 0 ] || printf '%s\n' '```grid' "$@" '```'
}

work() {
  printf 'def value():\n    return %s\n' "$GRID_CARD" >"card$GRID_CARD.py"
}

# Waits, silently, until the test lets it go on.
hold() {
  touch "$T/holding"
  waited=0
  while [ ! -e "$T/go" ] && [ "$waited" -lt 1200 ]; do
    sleep 0.05
    waited=$((waited + 1))
  done
}

call=$T/calls/$GRID_RUN
mkdir -p "$call"
cat >"$call/prompt"
env -0 >"$call/environment"
pwd >>"$call/starts"
echo >>"$T/calls/turns-$GRID_ROLE-$GRID_CARD"

turn=$(wc -l <"$T/calls/turns-$GRID_ROLE-$GRID_CARD")
while [ "$turn" -gt 0 ] && [ ! -e "$T/script/$GRID_ROLE.$turn" ]; do turn=$((turn - 1)); done
if [ "$turn" -gt 0 ]; then
  # shellcheck source=/dev/null
  . "$T/script/$GRID_ROLE.$turn"
  exit
fi
case $GRID_ROLE in
  planner) plan ;;
  executor) work && review ;;
  upscaler) printf '## Directive\nDo what the goal says.\n' ;;
  integrator) review ;;
  verifier) verdict pass ;;
  *) echo 'Nothing to report.' ;;
esac
