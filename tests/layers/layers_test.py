"""scripts/layers.py, on sources that keep to the layering and on some that do not."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/layers.py"

FORBIDDEN_HEADERS = {
    "events": ["rules/state/world.hpp", "store/log.hpp", "cli/exit.hpp", "caf/all.hpp",
               "rocksdb/db.h", "effects/platform/paths.hpp"],
    "rules": ["caf/all.hpp", "rocksdb/db.h", "store/log.hpp", "effects/git/call.hpp", "ctime",
              "fstream", "filesystem", "fcntl.h", "cstdlib", "random", "events/home.hpp",
              "events/support/files.hpp", "events/blobs.hpp", "rules/../store/log.hpp",
              "effects/platform/paths.hpp"],
    "store": ["rules/state/world.hpp", "../rules/next.hpp", "replay/fold.hpp", "caf/all.hpp",
              "effects/platform/paths.hpp"],
    "replay": ["caf/all.hpp", "effects/git/call.hpp", "actors/interfaces.hpp",
               "effects/platform/paths.hpp"],
    "effects": ["caf/all.hpp", "store/log.hpp", "replay/fold.hpp", "rocksdb/db.h"],
    "actors": ["server/dispatcher.hpp", "cli/exit.hpp", "tests/support/check.hpp"],
    "server": ["caf/all.hpp", "rocksdb/db.h", "cli/exit.hpp"],
    "cli": ["caf/all.hpp", "rocksdb/db.h", "rules/state/world.hpp", "store/log.hpp",
            "effects/git/call.hpp", "effects/platform/paths.hpp"],
}
# A folder of rules/, and a header of the layer just above it.
UPWARD_INCLUDES = {
    "capture": "proof/trial", "proof": "state/card", "state": "policy/types",
    "policy": "transitions/card", "transitions": "stages/due", "stages": "queries/cards",
    "queries": "commands/outcomes/liveness", "commands/outcomes": "decide",
}
IMPURE_CALLS = ["std::chrono::system_clock::now()", "std::time(nullptr)", 'std::getenv("HOME")',
                "std::rand()", "std::random_device{}()", 'fopen("a", "r")', 'fmt::print("a")']
LINUX_USES = ["#include <sys/inotify.h>", "#include <linux/if.h>", "::unshare(CLONE_NEWNET);",
              'read_file("/proc/self/stat");', "::open(path, O_PATH);"]


def check(folder, lines, part="part", name="sample.cpp"):
    """The script's status and its lines, for one source in that folder."""
    with tempfile.TemporaryDirectory() as root:
        source = Path(root, folder, part, name)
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

    def test_rules_include_only_lower_layers(self):
        for layer, header in UPWARD_INCLUDES.items():
            self.assertEqual(check("rules", [f'#include "rules/{header}.hpp"'], layer)[0], 1, layer)
            above, below = str(Path(header).parent), f'#include "rules/{layer}/sample.hpp"'
            self.assertEqual(check("rules", [below], above), (0, []))

    def test_a_folder_of_rules_needs_a_place_among_the_layers(self):
        self.assertEqual(check("rules", ['#include "rules/state/card.hpp"'], "new")[0], 1)
        self.assertEqual(check("rules", ['#include "rules/new/card.hpp"'], "commands")[0], 1)

    def test_rules_reach_no_clock_file_variable_or_chance(self):
        status, lines = check("rules", IMPURE_CALLS)
        self.assertEqual((status, len(lines)), (1, len(IMPURE_CALLS)), lines)

    def test_only_the_platform_folder_uses_what_only_linux_has(self):
        status, lines = check("effects", LINUX_USES)
        self.assertEqual((status, len(lines)), (1, len(LINUX_USES)), lines)
        self.assertEqual(check("effects", LINUX_USES, "platform"), (0, []))

    def test_the_platform_folder_is_below_the_others(self):
        self.assertEqual(check("server", ['#include "effects/platform/paths.hpp"']), (0, []))
        self.assertEqual(check("effects", ['#include "effects/git/call.hpp"'], "platform")[0], 1)

    def test_the_client_of_the_daemon_may_use_the_platform_and_no_other_effect(self):
        for header, status in (("platform/paths", 0), ("git/call", 1)):
            lines = [f'#include "effects/{header}.hpp"']
            self.assertEqual(check("cli", lines, "client", "daemon.cpp")[0], status, header)

    def test_what_keeps_to_it_passes(self):
        pure = ['#include "events/support/text.hpp"', "#include <chrono>", "// No getenv here.",
                'f(decision.now(), world.time(), World::time(), "rand()");']
        self.assertEqual(check("rules", pure), (0, []))
        self.assertEqual(check("effects", ['#include "rules/next.hpp"', *IMPURE_CALLS]), (0, []))


if __name__ == "__main__":
    unittest.main()
