#!/bin/sh
# A scripted agent. Usage: agent.sh SECONDS PLAN
# Each run takes that long. While PLAN.hold exists, an executor only says now and then that it is at work.
cat >/dev/null
sleep "$1"
case $GRID_ROLE in
  planner)
    printf '## Plan\nIn parts.\n\n## Tasks\n- [ ] Join them\n\n## Related\nNone.\n'
    printf '%s\n' '```grid' "$(cat "$2")" '```'
    ;;
  executor | integrator)
    while [ -e "$2.hold" ]; do
      echo 'Still at work' >&2
      sleep 10
    done
    [ "$GRID_ROLE" = integrator ] || echo "NAME = '$GRID_TITLE'" >"$GRID_TITLE.py"
    printf '## Summary\nDone.\n\n## Review\n### Summary\nDone.\n### Changes\nParts.\n'
    printf '### How to verify\nRun the tests.\n### Risks\nNone.\n'
    ;;
  *) printf '%s\n' '## Verification' 'It holds.' '```grid' 'verdict: pass' '```' ;;
esac
