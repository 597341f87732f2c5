"""scripts/layers.py, on sources that keep to the layering and on some that do not."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/layers.py"

FORBIDDEN_HEADERS = {
    "events": ["rules/world.hpp", "store/log.hpp", "cli/exit.hpp", "caf/all.hpp", "rocksdb/db.h"],
    "rules": ["caf/all.hpp", "rocksdb/db.h", "store/log.hpp", "effects/git/call.hpp", "ctime",
              "fstream", "filesystem", "fcntl.h", "cstdlib", "random", "events/home.hpp",
              "events/files.hpp", "events/blobs.hpp", "rules/../store/log.hpp"],
    "store": ["rules/world.hpp", "../rules/world.hpp", "replay/fold.hpp", "caf/all.hpp"],
    "replay": ["caf/all.hpp", "effects/git/call.hpp", "actors/interfaces.hpp"],
    "effects": ["caf/all.hpp", "store/log.hpp", "replay/fold.hpp", "rocksdb/db.h"],
    "actors": ["cli/exit.hpp", "tests/support/check.hpp"],
    "cli": ["caf/all.hpp", "rocksdb/db.h", "rules/world.hpp", "store/log.hpp"],
}
IMPURE_CALLS = ["std::chrono::system_clock::now()", "std::time(nullptr)", 'std::getenv("HOME")',
                "std::rand()", "std::random_device{}()", 'fopen("a", "r")', 'fmt::print("a")']


def check(folder, lines):
    """The script's status and its lines, for one source in that folder."""
    with tempfile.TemporaryDirectory() as root:
        source = Path(root, folder, "part", "sample.cpp")
        source.parent.mkdir(parents=True)
        source.write_text("\n".join(lines))
        done = subprocess.run([sys.executable, "-B", SCRIPT, source.relative_to(root)],
                              cwd=root, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout.splitlines()


class Layers(unittest.TestCase):
    def test_each_include_against_the_layering_is_named(self):
        for folder, headers in FORBIDDEN_HEADERS.items():
            wanted = [f"{folder}/part/sample.cpp: {folder}/ may not include {header}"
                      for header in headers]
            self.assertEqual(check(folder, [f"#include <{one}>" for one in headers]), (1, wanted))

    def test_rules_reach_no_clock_file_variable_or_chance(self):
        status, lines = check("rules", IMPURE_CALLS)
        self.assertEqual((status, len(lines)), (1, len(IMPURE_CALLS)), lines)

    def test_what_keeps_to_it_passes(self):
        pure = ['#include "events/text.hpp"', "#include <chrono>", "// No getenv here.",
                'f(turn.now(), world.time(), World::time(), "rand()");']
        self.assertEqual(check("rules", pure), (0, []))
        self.assertEqual(check("effects", ['#include "rules/world.hpp"', *IMPURE_CALLS]), (0, []))


if __name__ == "__main__":
    unittest.main()
