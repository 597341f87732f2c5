#include "effects/settings/project_tree.hpp"

#include <algorithm>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::settings {
namespace {

std::string rules_for_any_folder(std::string_view ignored) {
  std::string rules;
  for (const std::string_view line : lines_of(ignored)) {
    if (!line.starts_with('/')) rules.append("\n").append(line);
  }
  return rules;
}

}  // namespace

bool Tree::has(const fs::path& name) const {
  return is_file(root_ / name);
}

std::string Tree::read(const fs::path& name) const {
  return has(name) ? read_file(root_ / name, limits::output_bytes).value_or("") : "";
}

bool Tree::says(const fs::path& name, std::string_view text) const {
  return read(name).find(text) != std::string::npos;
}

bool Tree::has_lockfile(const std::string& name) const {
  if (!has(name)) return false;
  std::string ignored = read(".gitignore");
  if (is_a_part()) ignored += rules_for_any_folder(top().read(".gitignore"));
  const std::vector<std::string_view> lines = lines_of(ignored);
  if (contains(lines, "!" + name)) return true;
  const std::string any = "*" + fs::path(name).extension().string();
  return !contains(lines, name) && !contains(lines, "/" + name) && !contains(lines, any);
}

std::vector<fs::path> Tree::list(const fs::path& folder) const {
  std::vector<fs::path> names;
  for (const fs::path& path : paths_in(root_ / folder)) names.push_back(folder / path.filename());
  std::sort(names.begin(), names.end());
  return names;
}

std::vector<std::string> Tree::named_with(std::span<const char* const> extensions) const {
  std::vector<std::string> names;
  for (const fs::path& name : list("")) {
    if (contains(extensions, name.extension().native()) && has(name)) names.push_back(name);
  }
  return names;
}

Node Tree::package() const {
  return parse_document(read("package.json"), {}, Duplicates::allowed).value_or(Node{});
}

std::string Tree::makefile() const {
  for (const char* name : {"GNUmakefile", "makefile", "Makefile"}) {
    if (has(name)) return read(name);
  }
  return {};
}

bool Tree::has_make_target(std::string_view target) const {
  const std::string text = makefile();
  for (const std::string_view line : lines_of(text)) {
    const auto colon = line.find(':');
    if (colon == std::string_view::npos || line.starts_with('\t') || line.starts_with('#') ||
        contains(line, '=')) {
      continue;
    }
    if (contains(split(line.substr(0, colon), ' '), target)) return true;
  }
  return false;
}

}  // namespace grid::settings
