#!/bin/sh
# A scripted agent whose executor adds a function and its test. Usage: tested-part.sh FILES
# The executor fails unless that many files are installed, and ends only while the file `gate` beside
# this one is not locked. Each report says how long its run took.
set -eu
began=$(date +%s%N)
cat >/dev/null
if [ "$GRID_ROLE" = executor ]; then
  [ "$(find node_modules -type f | wc -l)" -ge "$1" ]
  part=part$GRID_CARD
  printf 'def double(number):\n    return number * 2\n' >"$part.py"
  cat >"test_$part.py" <<END
import unittest

import $part


class Double(unittest.TestCase):
    def test_three(self):
        self.assertEqual($part.double(3), 6)
END
  flock --shared "$(dirname "$0")/gate" true
  printf '## Summary\nDone.\n\n## Review\n### Summary\nDone.\n### Changes\nA part.\n'
  printf '### How to verify\nRun the tests.\n### Risks\nNone.\n'
else
  printf '%s\n' '## Verification' 'It holds.' '```grid' 'verdict: pass' '```'
fi
echo "It took $(($(date +%s%N) - began)) ns."
