// What the plan declared under must_haves: that it exists, is substantive and is wired.

#include <fmt/core.h>

#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/read/words.hpp"
#include "effects/recognizer/wiring.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

const Words may_be_empty = "__init__.py py.typed .gitkeep .keep .nojekyll";

/// How a language makes the name `{0}` available. Elsewhere it is enough that the code has it.
std::string_view export_of(Language language) {
  switch (language) {
    case Language::python:
      return R"((?m)\b(?:def|class|type)\s+{0}\b|^(?:\w+\s*,\s*)*{0}\s*[:=,]|^\s+{0}\s*[:=]|)"
             R"(\bimport\s+(?:\*|(?:\([^)]*|[^\n(]*)\b{0}\b))";
    case Language::script:
      return R"((?m)\bexport\s+(?:(?:default|declare|abstract|async|const|let|var|function\s*\*?|class|)"
             R"(interface|type|enum|namespace)\s+)*{0}\b|\bexport\s+(?:type\s+|const\s+)?\{{[^}}]*\b{0}\b|)"
             R"(\bexport\s+\*|\bexports\.{0}\b|(?:\bmodule\.exports\s*=|\bexport\s+default\s*\{{)(?s:.*)\b{0}\b|)"
             R"(\b(?:window|globalThis)\.{0}\s*=|^\s+(?:(?:public|static|async|get)\s+)*{0}\(.*\{{\s*$)";
    default:
      return R"(\b{0}\b)";
  }
}

bool exports(const Source& file, std::string_view declared) {
  static const Pattern last_name = R"((\w+)\W*$)";
  // Planners also write "total()", "class Cart" and "Cart.total".
  const std::string_view bare = declared.substr(0, declared.find_first_of("(<"));
  const std::string_view name = last_name.first_in(bare);
  constexpr Language unparsed[] = {Language::none, Language::markup, Language::style,
                                   Language::other};
  if (name.empty() || contains(unparsed, file.language))
    return file.text.find(declared) != std::string::npos;
  if (bare.find('.') != std::string_view::npos) return has_word(file.code, name);
  if (name == "default" && has_word(file.code, "module.exports")) return true;
  return Pattern(fmt::format(fmt::runtime(export_of(file.language)), name)).found_in(file.code);
}

Result<std::vector<Source>> sources_at(const Tree& tip, std::string_view path) {
  std::vector<Source> sources;
  for (const Entry* entry : tip.at(path)) {
    if (entry->size > largest_file && kind_of(entry->path) == FileKind::source) {
      return failed("too_long", entry->path + " is too large to read");
    }
  }
  GRID_TRY(tip.visit(tip.at(path), [&](const Entry& entry, std::string_view text) {
    sources.emplace_back(entry.path, std::string(text));
  }));
  return sources;
}

void check_substance(const Artifact& artifact, const std::vector<Source>& files,
                     Observations& seen) {
  std::uint32_t lines = 0;
  bool blank = true;
  for (const Source& file : files) {
    lines += file.line_count();
    blank = blank && trim(file.text).empty() && !may_be_empty.has(file_name(file.path));
  }
  if (lines < artifact.min_lines) {
    seen.push_back({FindingKind::thin, artifact.path, 0,
                    fmt::format("the plan asks for at least {} lines, and this has {}",
                                artifact.min_lines, lines)});
  } else if (blank) {
    seen.push_back(
        {FindingKind::thin, artifact.path, 0, "the plan declares this file, and it is empty"});
  }
  for (const std::string& name : artifact.exports) {
    const auto has_it = [&](const Source& file) { return exports(file, name); };
    if (std::any_of(files.begin(), files.end(), has_it)) continue;
    seen.push_back({FindingKind::thin, artifact.path, 0,
                    "this does not define and export a name that the plan declares", name});
  }
}

Result<bool> has_a_user(const Tree& tip, const Source& file) {
  std::vector<const Entry*> candidates = GRID_TRY(tip.mentioning(clues_to(file)));
  std::erase_if(candidates, [&](const Entry* entry) {
    const FileKind kind = kind_of(entry->path);
    const bool may_use = kind == FileKind::source || kind == FileKind::settings;
    return !may_use || entry->path == file.path || file_name(entry->path).starts_with('.');
  });
  bool used = false;
  GRID_TRY(tip.visit(candidates, [&](const Entry& entry, std::string_view text) {
    used = used || uses(Source(entry.path, std::string(text)), file, tip);
  }));
  return used;
}

/// A link that only a comment makes is none, unless the pattern is after a comment.
bool holds(const Source& file, const RE2& pattern) {
  static const Pattern comment_sign = R"(#|//|\\/\\/|/\\\*|<!--|@|go:)";
  return partial_match(comment_sign.found_in(pattern.pattern()) ? file.text : file.uncommented,
                       pattern);
}

Result<> check_link(const Tree& tip, const KeyLink& link, Observations& seen) {
  const auto broken = [&](const std::string& reason, const std::string& quote) -> Result<> {
    seen.push_back({FindingKind::unwired, link.from, 0, reason, quote});
    return {};
  };
  if (tip.at(link.from).empty())
    return broken("a key link starts in this file, which does not exist", link.pattern);
  const std::vector<Source> users = GRID_TRY(sources_at(tip, link.from));
  if (!link.pattern.empty()) {
    const RE2 pattern("(?m)" + link.pattern, RE2::Quiet);
    if (!pattern.ok()) return failed("bad_pattern", "a pattern is invalid: " + pattern.error());
    const auto has_it = [&](const Source& user) { return holds(user, pattern); };
    if (std::any_of(users.begin(), users.end(), has_it)) return {};
    return broken("no code in this file matches the pattern of the plan's key link", link.pattern);
  }
  const std::vector<Source> targets = GRID_TRY(sources_at(tip, link.to));
  for (const Source& user : users) {
    const auto is_used = [&](const Source& target) { return uses(user, target, tip); };
    if (std::any_of(targets.begin(), targets.end(), is_used)) return {};
  }
  const char* fault = targets.empty() ? "does not exist" : "it does not import or call";
  return broken(fmt::format("the plan links this file to one that {}:", fault), link.to);
}

}  // namespace

Result<> check_artifacts(const Tree& tip, const Plan& plan, Observations& seen) {
  for (const Artifact& artifact : plan.artifacts) {
    if (tip.at(artifact.path).empty()) {
      seen.push_back({FindingKind::missing, artifact.path, 0,
                      "the plan declares this file, and the commit lacks it; create it, and see "
                      "that git does not ignore it"});
      continue;
    }
    const std::vector<Source> files = GRID_TRY(sources_at(tip, artifact.path));
    if (files.empty()) continue;  // A link, a submodule or large data: that it exists is all.
    check_substance(artifact, files, seen);
    if (files[0].path != artifact.path || !needs_a_user(files[0], tip)) continue;
    if (GRID_TRY(has_a_user(tip, files[0]))) continue;
    seen.push_back({FindingKind::unwired, artifact.path, 0,
                    "nothing but tests and docs uses this file; import or call it from other "
                    "source, export it from the package's entry point, or name it in the "
                    "package's manifest or build file"});
  }
  return {};
}

Result<> check_links(const Tree& tip, const Plan& plan, Observations& seen) {
  for (const KeyLink& link : plan.key_links) GRID_TRY(check_link(tip, link, seen));
  return {};
}

}  // namespace grid::recognizer
