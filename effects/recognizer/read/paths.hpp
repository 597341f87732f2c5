#pragma once
// What a file is, going by its path in the repository.

#include "events/support/text.hpp"

namespace grid::recognizer {

enum class Language {
  none,
  python,
  script,  // JavaScript and TypeScript.
  go,
  rust,
  c,     // And C++.
  java,  // And others with braces and classes: C#, Kotlin, Swift, PHP.
  ruby,
  shell,
  markup,  // HTML and templates.
  style,
  other,  // Code of which only the comments and strings are known.
};

enum class FileKind {
  source,
  test,
  doc,
  lockfile,
  generated,  // Or vendored.
  settings,   // Or data: anything else.
};

Language language_of(std::string_view path);
FileKind kind_of(std::string_view path);
/// Named as a test runner expects, and not merely kept among tests.
bool has_test_name(std::string_view path);
/// Data, samples and helpers that tests use.
bool is_fixture(std::string_view path);
/// In a folder of data for tests, where even what looks like a test may be only a sample.
bool is_sample(std::string_view path);
/// The outermost folder on the way to `path` that is named as one of tests or fixtures, or "".
std::string_view test_folder_of(std::string_view path);
/// Says how the project is built, packed or checked, in whatever language.
bool is_build_file(std::string_view path);
bool is_vendored(std::string_view path);

/// Of "a/b.min.js" these are "a", "b.min" and "js". The root's folder is "".
std::string_view folder_of(std::string_view path);
std::string_view stem_of(std::string_view path);
std::string_view extension_of(std::string_view path);

/// What starts a comment in a file of `Language::other`; empty for all other files.
std::string_view comment_mark_of(std::string_view path);

bool is_within(std::string_view path, std::string_view folder);
/// Where `relative` leads from `folder`, without "." and "..".
std::string resolve(std::string_view folder, std::string_view relative);

}  // namespace grid::recognizer
