#include "effects/agents/guidance/instructions.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include "effects/pattern.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr int deepest_import = 5;

/// The folder that a file is about, if agents find it by its name.
std::optional<fs::path> scope_of(const std::string& path) {
  static const RE2 known(R"((?s)(?:(.*?)/)??(?:\.claude/CLAUDE\.md|\.claude/rules/.*\.md|)"
                         R"(CLAUDE(?:\.local)?\.md|AGENTS(?:\.override)?\.md|GEMINI\.md))");
  std::string scope;
  if (!path.ends_with(".md") || !full_match(path, known, &scope)) return std::nullopt;
  return scope;
}

bool matches(std::string pattern, const std::string& path) {
  if (pattern.starts_with("./")) pattern.erase(0, 2);
  const auto any_depth = pattern.find("**/");
  if (any_depth == std::string::npos) {
    return ::fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0;
  }
  return ::fnmatch(pattern.erase(any_depth + 1, 2).c_str(), path.c_str(), 0) == 0;
}

bool is_native(Cli cli, const fs::path& path) {
  if (cli == Cli::gemini) return path.filename() == "GEMINI.md";
  return path.filename().native().starts_with("AGENTS") != (cli == Cli::claude);
}

class Gathering {
 public:
  explicit Gathering(const ProjectFiles& files) : files_(files) {}

  Result<> add(InstructionFile file, bool is_users, int depth) {
    if (!seen_.emplace(file.scope, file.path, is_users).second) return {};
    file.text = GRID_TRY(read(file.path, is_users));
    // One name is often a link to the other.
    if (trim(file.text).empty() || !texts_.emplace(file.scope, file.text).second) return {};
    found_.push_back(file);
    if (depth == deepest_import) return {};
    for (const std::string& name : imports_in(file.text)) {
      const fs::path path = name.starts_with("~/") ? files_.home / name.substr(2)
                                                   : fs::path(file.path).parent_path() / name;
      const std::string normal = path.lexically_normal();
      GRID_TRY(add({normal, "", file.scope, file.path},
                   is_users && !files_.committed.contains(normal), depth + 1));
    }
    return {};
  }

  std::vector<InstructionFile> take() { return std::move(found_); }

 private:
  /// Only a file of the user's own can bring in one that the project does not hold.
  Result<std::string> read(const std::string& path, bool is_users) const {
    if (!is_users) return files_.read(path);
    const fs::path file = files_.own_folder / path;
    return is_file(file) ? read_file(file, limits::mib) : "";
  }

  const ProjectFiles& files_;
  std::set<std::tuple<fs::path, std::string, bool>> seen_;  // The last is whether it is the user's.
  std::set<std::pair<fs::path, std::string>> texts_;
  std::vector<InstructionFile> found_;
};

std::string title_of(const InstructionFile& file) {
  std::string title = one_line(file.path);
  if (!file.imported_by.empty()) title += ", which " + one_line(file.imported_by) + " imports";
  if (!file.scope.empty())
    title += fmt::format(" (for work in {}/)", one_line(file.scope.native()));
  return title;
}

/// A sub-folder's file, or a rule for certain paths, which by hand is loaded only when it is
/// needed.
bool is_for_a_part(const InstructionFile& file) {
  static const RE2 for_paths(R"(^---\r?\n(?:.*\n)*?paths:)");
  return !file.scope.empty() || partial_match(file.text, for_paths);
}

}  // namespace

bool is_instruction_file(const fs::path& path) {
  return scope_of(path).has_value();
}

std::vector<std::string> imports_in(std::string text) {
  static const RE2 code(R"((?s)```.*?```|`[^`\n]*`)");
  static const RE2 import(R"((?:^|[\s(*_])@((?:\\ |[^\s\\#])+))");
  RE2::GlobalReplace(&text, code, " ");
  std::vector<std::string> names;
  re2::StringPiece rest = to_piece(text);
  for (std::string name; RE2::FindAndConsume(&rest, import, &name);) {
    std::erase(name, '\\');
    name.erase(name.find_last_not_of(".,;:!?)*_") + 1);  // The sentence goes on.
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

Result<std::vector<InstructionFile>> gather_instructions(Cli cli, const ProjectFiles& files,
                                                         const std::vector<std::string>& patterns) {
  std::set<std::string> paths = files.own;
  paths.insert(files.committed.begin(), files.committed.end());
  std::vector<InstructionFile> chosen;
  for (const std::string& path : paths) {
    const auto names_it = [&](const std::string& pattern) { return matches(pattern, path); };
    if (std::any_of(patterns.begin(), patterns.end(), names_it)) {
      chosen.push_back({path});
    } else if (const auto scope = scope_of(path)) {
      const fs::path name = fs::path(path).filename();
      if (name == "GEMINI.md" && cli != Cli::gemini) continue;
      if (name == "AGENTS.md" && paths.contains(*scope / "AGENTS.override.md")) continue;
      chosen.push_back({path, "", *scope});
    }
  }
  const auto rank = [&](const InstructionFile& file) {
    return std::tuple(std::distance(file.scope.begin(), file.scope.end()),
                      !is_native(cli, file.path), file.path.ends_with(".local.md"));
  };
  std::stable_sort(chosen.begin(), chosen.end(),
                   [&](const auto& left, const auto& right) { return rank(left) < rank(right); });

  Gathering gathering(files);
  for (const InstructionFile& file : chosen) {
    GRID_TRY(gathering.add(file, files.own.contains(file.path), 0));
  }
  return gathering.take();
}

Result<std::string> compose_instructions(const std::vector<InstructionFile>& files,
                                         std::size_t most, const fs::path& folder) {
  // Every request pays for them, though a run may never enter those folders.
  constexpr std::size_t most_for_parts = 32 * limits::kib;
  if (files.empty()) return "";
  std::string text =
      "These are the project's instruction files, as they were when this work began. They count "
      "in place of any others in the working folder.\n";
  std::string index;
  std::size_t for_parts = 0;
  for (const InstructionFile& file : files) {
    const std::string section = fmt::format("\n# {}\n\n{}\n", title_of(file), printable(file.text));
    const std::size_t as_part = is_for_a_part(file) ? section.size() : 0;
    if (text.size() + section.size() <= most && for_parts + as_part <= most_for_parts) {
      text += section;
      for_parts += as_part;
      continue;
    }
    const fs::path copy = folder / "more" / fmt::format("{}.md", &file - files.data());
    GRID_TRY(make_folder(copy.parent_path()));
    GRID_TRY(replace_file(copy, file.text));
    index += fmt::format("- {}: {}\n", title_of(file), copy.native());
  }
  if (index.empty()) return text;
  text += "\n# Further instruction files\n\nBefore you work, read each that concerns your work.";
  if (index.size() <= 4 * limits::kib) return text + "\n\n" + index;
  GRID_TRY(replace_file(folder / "index.md", index));
  return fmt::format("{} {} lists them.\n", text, (folder / "index.md").native());
}

}  // namespace grid
