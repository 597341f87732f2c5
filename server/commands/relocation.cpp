// Projects whose repositories have moved or are gone.

#include <fmt/core.h>

#include <mutex>

#include "effects/context/whereabouts.hpp"
#include "effects/git/moving.hpp"
#include "events/support/text.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

using rules::ProjectEntry;

/// What the workspace keeps for a project goes by its root, and moves in several steps.
std::mutex relocating;

std::string in_one_sentence(const Error& error) {
  return fmt::format("{}; {}", error.message, error.hint);
}

git::Repo callers_repo_at(const RequestContext& context, const fs::path& root) {
  const WorkspaceContext& workspace = context.workspace;
  if (context.shells_repository() != root) return workspace.repo_at(root, context.path(), {});
  return workspace.repo_with(workspace.environments->from_shell(root, context.shell()),
                             context.path(), {});
}

Result<> copy_kept_files(const WorkspaceContext& workspace, const fs::path& from,
                         const fs::path& to) {
  GRID_TRY(workspace.settings.copy_project(from, to));
  return workspace.environments->copy(from, to);
}

/// Or the next repository in that folder would inherit them.
void drop_kept_files(const WorkspaceContext& workspace, const fs::path& root) {
  remove_tree(project_folder(workspace.home, root));
  workspace.environments->forget(root);
}

/// To that repository, or with none out of its folder. All is ready there before the log says so,
/// and it can be done again after a crash.
Result<> relocate(RequestContext& context, const ProjectEntry& project, const git::Repo* repo) {
  const WorkspaceContext& workspace = context.workspace;
  ProjectLocated located{project.id, repo == nullptr ? "" : repo->root.native(),
                         project.first_commit};
  if (repo != nullptr && located.first_commit.empty())
    located.first_commit = git::first_commit(*repo).value_or("");
  GRID_TRY(rules::decide(context.world, {now(), 0, LocateProject{located}}, context.author));

  const std::string root = repo == nullptr ? rules::no_folder_for(project.id) : located.root;
  if (root != project.root) GRID_TRY(copy_kept_files(workspace, project.root, root));
  if (repo != nullptr) {
    GRID_TRY(git::relink_worktrees(*repo, workspace.home.worktrees()));
    GRID_TRY(git::exclude_grid_folder(*repo));
  }
  GRID_TRY(context.submit_also(context.author, 0, {LocateProject{located}}));
  if (root != project.root) drop_kept_files(workspace, project.root);
  return {};
}

/// A project whose repository was once at `root` gives way to the one that is there now.
Result<> displace(RequestContext& context, const fs::path& root) {
  const ProjectEntry* former = context.world.workspace().project_at(root.native());
  const Result<> found = former == nullptr ? Result<>{} : context.require_repository(former->id);
  if (found) return {};
  GRID_TRY(relocate(context, *former, nullptr));
  context.warn(in_one_sentence(found.error()));
  return {};
}

/// A clone has none of the commits that Grid made in the original.
std::vector<const rules::Card*> cards_missing_from(const RequestContext& context, ProjectId project,
                                                   const git::Repo& repo) {
  std::vector<const rules::Card*> cards = context.world.cards_in_memory();
  std::erase_if(cards, [&](const rules::Card* card) {
    return card->project != project || !card->has_live_tree() ||
           git::has_commit(repo, card->tree->tip);
  });
  return cards;
}

Result<> move_into(RequestContext& context, const ProjectEntry& project, const git::Repo& repo) {
  GRID_TRY(displace(context, repo.root));
  const auto missing = cards_missing_from(context, project.id, repo);
  GRID_TRY(relocate(context, project, &repo));
  for (const rules::Card* card : missing) {
    context.warn(fmt::format(
        "this repository lacks the commits of card {0}; copy what you need from {1}, then start "
        "it over with `gridctl card move {0} inbox`",
        card->id, card->tree->place.path));
  }
  return {};
}

/// The project whose repository is lost, and is or could be this one. The newest, if several are.
std::optional<ProjectEntry> project_lost_to(const RequestContext& context, const git::Repo& repo,
                                            const std::string& name) {
  std::optional<ProjectEntry> by_history;
  for (const ProjectEntry& project : context.world.workspace().current_projects()) {
    if (project.first_commit.empty() || context.require_repository(project.id)) continue;
    if (is_marked_as(context.workspace, project, repo.root)) return project;
    // A fork has the same history, and is told by a name of its own.
    const bool is_named_otherwise = !name.empty() && name != project.name;
    if (!is_named_otherwise && has_history_of(project, repo)) by_history = project;
  }
  return by_history;
}

/// Work that goes on in the old repository, or is only there, must not be left behind.
Result<> refuse_to_leave_work(const RequestContext& context, const ProjectEntry& project,
                              const git::Repo& repo) {
  if (repo.root == project.root || !context.require_repository(project.id)) return {};
  std::vector<const rules::Card*> staying = cards_missing_from(context, project.id, repo);
  for (const rules::Card* card : context.world.cards_in_memory()) {
    if (card->project == project.id && card->is_busy()) staying.push_back(card);
  }
  if (staying.empty()) return {};
  const CardId card = staying.front()->id;
  return refused("card_busy",
                 fmt::format("card {} has work in {}, which is still there", card, project.root),
                 fmt::format("finish that card first; `gridctl why {}` says how", card));
}

ProjectSummary summarize_project(const RequestContext& context, ProjectId id) {
  const ProjectEntry& project = context.world.workspace().project(id);
  ProjectSummary summary{project.name, project.has_a_folder() ? project.root : ""};
  for (const rules::Card* card : context.world.cards_in_memory()) {
    if (card->project == id && card->is_open())
      ++(card->is_definition() ? summary.definitions : summary.open_cards);
  }
  if (const Result<> found = context.require_repository(id); !found && !project.is_removed)
    summary.problem = in_one_sentence(found.error());
  return summary;
}

/// The first time may only close its cards, whose worktrees are then put away.
Result<> remove_when_tidy(RequestContext& context, ProjectId project) {
  const Time deadline = now() + std::chrono::minutes(1);
  while (now() < deadline) {
    GRID_TRY(context.submit_also(context.author, 0, {RemoveProject{project}}));
    if (context.world.workspace().project(project).is_removed) return {};
    GRID_TRY(context.await_news({.after = context.world.seq(), .patience = deadline - now()}));
  }
  return failed("still_busy", "its cards are closed, and their worktrees are still being removed",
                "run the command again in a while");
}

}  // namespace

Result<std::optional<ProjectEntry>> recognize(RequestContext& context, const fs::path& root,
                                              const std::string& name) {
  if (context.project_at(root) != nullptr) return std::nullopt;
  const std::lock_guard lock(relocating);
  context.refresh();
  if (context.project_at(root) != nullptr) return std::nullopt;
  const git::Repo repo = callers_repo_at(context, root);
  GRID_TRY(git::require_commit(repo));
  if (const auto lost = project_lost_to(context, repo, name)) {
    GRID_TRY(move_into(context, *lost, repo));
    context.warn(fmt::format("the project {} has moved here, with its cards", lost->name));
    return std::nullopt;
  }
  GRID_TRY(displace(context, root));
  for (const ProjectEntry& project : context.world.workspace().current_projects()) {
    if (is_marked_as(context.workspace, project, root)) return project;
  }
  return std::nullopt;
}

void identify_projects(RequestContext& context) {
  for (const ProjectEntry& project : context.world.workspace().current_projects()) {
    if (!project.first_commit.empty() || !context.require_repository(project.id)) continue;
    const auto first = git::first_commit(context.place_of(project.id).repo);
    // After a failure, as on a full disk, the next daemon tries again.
    if (first)
      context.submit_also(context.author, 0, {LocateProject{{project.id, project.root, *first}}});
  }
}

Result<Outcome> answer(RequestContext& context, const ProjectsRequest& /*ask*/) {
  if (!context.request.project.empty())
    return ProjectList{{summarize_project(context, GRID_TRY(context.project()))}};
  ProjectList list;
  for (const ProjectEntry& project : context.world.workspace().current_projects())
    list.projects.push_back(summarize_project(context, project.id));
  return list;
}

Result<Outcome> answer(RequestContext& context, const MoveProjectRequest& ask) {
  const std::lock_guard lock(relocating);
  context.refresh();
  const ProjectEntry& project =
      context.world.workspace().project(GRID_TRY(context.project_named(ask.name)));
  if (!is_folder(ask.folder)) {
    return bad_input("no_folder", fmt::format("there is no folder {}", ask.folder),
                     "move the repository yourself first, then name its new place");
  }
  const git::Repo repo = callers_repo_at(context, GRID_TRY(git::find_root(ask.folder)));
  GRID_TRY(git::require_commit(repo));
  if (!is_marked_as(context.workspace, project, repo.root) && !has_history_of(project, repo)) {
    return refused("another_history",
                   fmt::format("{} lacks the first commit of {}, {}", repo.root.string(),
                               project.name, short_commit(project.first_commit)),
                   "if it is a shallow clone, run `git fetch --unshallow` there; if it is another "
                   "repository, `gridctl init`");
  }
  GRID_TRY(refuse_to_leave_work(context, project, repo));
  GRID_TRY(move_into(context, project, repo));
  GRID_TRY(context.require_settings(project.id));
  return ProjectList{{summarize_project(context, project.id)}};
}

Result<Outcome> answer(RequestContext& context, const RemoveProjectRequest& ask) {
  const std::lock_guard lock(relocating);
  context.refresh();
  const ProjectId id = GRID_TRY(context.project_named(ask.name));
  const std::string root = context.world.workspace().project(id).root;
  ProjectSummary removed = summarize_project(context, id);
  context.sign_for(id);
  GRID_TRY(remove_when_tidy(context, id));
  drop_kept_files(context.workspace, root);
  for (const rules::Card* card : context.world.cards_in_memory()) {
    if (card->project != id || !card->tree || card->tree->place.mode != WorkspaceMode::worktree)
      continue;
    context.warn(
        fmt::format("the worktree of card {} stays in {}", card->id, card->tree->place.path));
  }
  removed.name = context.world.workspace().project(id).name;
  removed.problem.clear();
  return ProjectList{{removed}};
}

}  // namespace grid::server
