#include "effects/runs/project_guidance.hpp"

#include "effects/agents/guidance/guidance.hpp"
#include "effects/agents/login/cli.hpp"
#include "effects/context/confinement.hpp"
#include "effects/git/inspect.hpp"
#include "effects/recognizer/read/tree.hpp"

namespace grid {
namespace {

using recognizer::Entry;
using recognizer::Tree;

/// A subcard starts from its masterplan's branch, which earlier subcards have written.
Result<std::string> base_of(const EffectContext& context) {
  const rules::Card& carrier = rules::carrier_of(context.world(), context.card());
  if (carrier.tree) return carrier.tree->place.base;
  if (context.card().tree) return context.card().tree->place.base;
  return git::branch_tip(context.repo(), context.target());
}

/// Each path that leads to a file of the tree, with that file's own.
Result<std::map<std::string, std::string>> files_of(const Tree& tree) {
  std::map<std::string, std::string> files;
  std::vector<Entry> links;
  for (const auto& [path, entry] : tree.entries()) {
    if (entry.is_file) {
      files.emplace(path, path);
    } else if (entry.size > 0 &&
               (path.starts_with('.') || path.ends_with(".md") || guides_agents(path))) {
      links.push_back({path, entry.object, entry.size});
    }
  }
  std::vector<const Entry*> wanted;
  for (const Entry& link : links) wanted.push_back(&link);
  std::map<std::string, std::string> targets;
  GRID_TRY(tree.visit(wanted, [&](const Entry& link, std::string_view target) {
    const std::string path = (fs::path(link.path).parent_path() / target / "").lexically_normal();
    targets[link.path] = path.substr(0, path.size() - 1);
  }));

  for (auto [link, target] : targets) {
    for (int hop = 0; hop < 8 && targets.contains(target); ++hop) target = targets[target];
    if (target == ".") continue;
    for (const Entry* entry : tree.at(target)) {
      if (entry->is_file) files.emplace(link + entry->path.substr(target.size()), entry->path);
    }
  }
  return files;
}

/// Those in the checkout that guide agents, and that git does not track.
Result<std::set<std::string>> own_files(const git::Repo& repo,
                                        const std::set<std::string>& committed) {
  std::set<fs::path> folders;
  for (const fs::path path : committed) {
    for (fs::path above = path.parent_path(); !above.empty() && folders.insert(above).second;) {
      above = above.parent_path();
    }
  }
  git::Arguments arguments = {"--literal-pathspecs",
                              "ls-files",
                              "--others",
                              "-z",
                              "--",
                              "CLAUDE.md",
                              "CLAUDE.local.md",
                              "AGENTS.md",
                              "AGENTS.override.md",
                              "GEMINI.md",
                              ".claude/CLAUDE.md",
                              ".claude/rules",
                              ".claude/settings.json",
                              ".claude/settings.local.json",
                              ".codex/rules"};
  arguments.insert(arguments.end(), opencode_project_files.begin(), opencode_project_files.end());
  for (const fs::path& folder : folders) {
    for (const char* name : {"CLAUDE.local.md", "AGENTS.override.md"}) {
      if (is_there(repo.root / folder / name)) arguments.push_back(folder / name);
    }
  }
  const std::string listing = GRID_TRY(git::read(repo, repo.root, arguments));
  std::set<std::string> own;
  for (const std::string_view field : recognizer::fields_of(listing)) {
    const std::string path(field);
    if (is_file(repo.root / path) && guides_agents(path) && !committed.contains(path))
      own.insert(path);
  }
  return own;
}

/// Runs that work in the checkout can write those files, so all get what the first one found.
Result<> keep_own_files(ProjectFiles& files, const fs::path& kept) {
  if (!is_there(kept)) {
    const fs::path fresh = kept.string() + ".new";
    remove_tree(fresh);
    GRID_TRY(make_folder(fresh));
    for (const std::string& path : files.own) {
      if (real_path(files.own_folder / path) != real_path(files.own_folder) / path) continue;
      GRID_TRY(make_folder((fresh / path).parent_path()));
      GRID_TRY(replace_file(fresh / path, GRID_TRY(files.read(path))));
    }
    if (::rename(fresh.c_str(), kept.c_str()) != 0) return system_failure("make " + kept.string());
  }
  files.own_folder = kept;
  files.own.clear();
  for (const auto& entry : fs::recursive_directory_iterator(kept)) {
    if (entry.is_regular_file()) files.own.insert(entry.path().lexically_relative(kept));
  }
  return {};
}

/// Sub-folders whose instruction files the work has changed.
Result<std::vector<std::string>> changed_folders(const EffectContext& context,
                                                 const std::string& base) {
  const std::string listing = GRID_TRY(git::read(
      context.repo(), context.repo().root,
      {"diff-tree", "-r", "--name-only", "-z", "--diff-filter=d", base, context.card().tree->tip,
       "--", ":(glob)*/**/AGENTS.md", ":(glob)*/**/CLAUDE.md", ":(glob)*/**/CONTEXT.md"}));
  std::vector<std::string> folders;
  for (const fs::path path : recognizer::fields_of(listing)) folders.push_back(path.parent_path());
  return folders;
}

}  // namespace

Result<Guidance> guidance_for(const EffectContext& context, Role role,
                              const AgentAccount& account) {
  const fs::path folder = agents_state(context, role) / "guidance";
  if (account.account.kind == AccountKind::command || rules::is_black_box(role)) return Guidance{};
  const std::string base = GRID_TRY(base_of(context));
  const Tree tree = GRID_TRY(Tree::of(context.repo(), base));
  const auto committed = GRID_TRY(files_of(tree));
  ProjectFiles files{
      .read_committed = [&](const std::string& path) { return tree.text_of(committed.at(path)); },
      .own_folder = context.repo().root,
      .home = value_of(context.environment(), "HOME")};
  for (const auto& [path, target] : committed) files.committed.insert(path);
  files.own = GRID_TRY(own_files(context.repo(), files.committed));
  if (context.worktree().is_users()) {
    GRID_TRY(keep_own_files(files, folder.parent_path().parent_path() / "own-files"));
  }

  Guidance guidance = GRID_TRY(prepare_guidance(account, files, folder));
  if (cli_of(account) == Cli::opencode && rules::judges_the_work(role) && context.card().tree) {
    guidance.changed_folders = GRID_TRY(changed_folders(context, base));
  }
  return guidance;
}

}  // namespace grid
