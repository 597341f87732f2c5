#!/bin/sh
# A scripted agent. The executor of "Attempt N: ..." copies FOLDER/N, and the reviewer and the
# verifier know nothing. Usage: attempt.sh FOLDER
set -eu
cat >/dev/null
case $GRID_ROLE in
  executor)
    place=${GRID_TITLE#Attempt }
    cp "$1/${place%%:*}"/*.py .
    printf '## Review\n### Summary\nDone.\n### Changes\nThe function.\n'
    printf '### How to verify\nRun the tests.\n### Risks\nNone.\n'
    ;;
  verifier) printf '%s\n' '## Verification' 'It holds.' '```grid' 'verdict: pass' '```' ;;
  *) printf '%s\n' '## Findings' 'None.' '```grid' 'findings: []' '```' ;;
esac
