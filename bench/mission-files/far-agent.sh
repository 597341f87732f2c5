#!/bin/sh
# An agent that needs no file of this machine. Usage: sh -c SCRIPT sh SUBCARDS
# With subcards, it plans that many, and each of their executors prints a line every ten seconds.
cat >/dev/null
case $GRID_ROLE in
  planner)
    printf '## Plan\nWrite parts.\n\n## Tasks\n- [ ] Write it\n\n## Related\nNone.\n```grid\nsubcards:\n'
    seq "$1" | sed 's/.*/- {key: p&, title: p&, tasks: [Write it]}/'
    echo '```'
    ;;
  executor)
    while [ "$1" -gt 0 ]; do echo 'At work.' && sleep 10; done
    seq 1000 | sed "s/^/$GRID_CARD /" >"part-$GRID_CARD.txt"
    printf '## Review\n### Summary\nDone.\n### Changes\nA part.\n'
    printf '### How to verify\nRun the tests.\n### Risks\nNone.\n'
    ;;
  *) printf '%s\n' '## Verification' 'It holds.' '```grid' 'verdict: pass' '```' ;;
esac
