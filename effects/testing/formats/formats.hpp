#pragma once
// A reader for each kind of report. None fails: what is wrong with a report becomes a problem.

#include "effects/testing/collector.hpp"
#include "effects/testing/input.hpp"

namespace grid::testing {

/// The JSON lines that the hooks for Python and Node write. Returns the path of the JUnit file in
/// which the runner has said the same, if there is one.
std::string read_hook_lines(const Input& input, Collector& collector);

/// `file` is what a problem calls it.
void read_junit(const Input& input, Runner runner, std::string_view file, Collector& collector);

// These read what hooks/shim.sh keeps of a program's output. Its own lines start with "grid-".

void read_go_log(const Input& input, Collector& collector);
void read_cargo_log(const Input& input, Collector& collector);
void read_ctest(const Input& log, const Input& junit, Collector& collector);
/// For Maven and Gradle, whose tests are in JUnit files. Returns whether there must be some.
bool read_jvm_log(const Input& input, Runner runner, Collector& collector);

inline constexpr std::string_view end_of_log = "grid-end";
/// Of a Rust doctest, whose name goes on with its file and its item: "doc::src/lib.rs - add".
inline constexpr std::string_view doctest_prefix = "doc::";

}  // namespace grid::testing
