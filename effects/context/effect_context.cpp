#include "effects/context/effect_context.hpp"

#include <fmt/core.h>

#include <thread>

#include "effects/context/confinement.hpp"
#include "effects/git/lineage.hpp"
#include "effects/process/environment.hpp"
#include "events/support/text.hpp"
#include "rules/policy/roles.hpp"

namespace grid {
namespace {

constexpr const char* requests_prefix = "request-";

std::string token_of(const auto& underway) {
  return fmt::format("{}-{}", underway.seq, underway.since.time_since_epoch().count());
}

std::string token_of(const rules::Card& card) {
  return card.run ? token_of(*card.run) : token_of(*card.step);
}

}  // namespace

EffectContext::EffectContext(const WorkspaceContext& workspace, const rules::World& world,
                             CardId card, TakeGitLease take_lease)
    : EffectContext(workspace, world, world.peek(card), std::move(take_lease),
                    token_of(*world.card(card))) {}

EffectContext::EffectContext(const WorkspaceContext& workspace, const rules::World& world,
                             const rules::Operation& operation, TakeGitLease take_lease)
    : EffectContext(workspace, world, world.peek(operation.intent.card), std::move(take_lease),
                    requests_prefix + token_of(operation)) {}

EffectContext EffectContext::for_reading(const WorkspaceContext& workspace, rules::World world,
                                         CardId card) {
  auto state = world.peek(card);
  return {
      workspace, std::move(world), std::move(state), {}, requests_prefix + hex(random_bytes(8))};
}

EffectContext EffectContext::for_project(const WorkspaceContext& workspace, rules::World world,
                                         ProjectId project) {
  auto blank = std::make_shared<rules::Card>();
  blank->project = project;
  Settings& settings = blank->config.edit().settings = world.project(project)->settings.value();
  settings.workspace_mode = WorkspaceMode::worktree;
  // It moves no ref, and each command of git takes the repository's lock by itself.
  const auto no_lease = [] { return std::shared_ptr<void>(); };
  return {workspace, std::move(world), std::move(blank), no_lease,
          requests_prefix + hex(random_bytes(8))};
}

EffectContext::EffectContext(const WorkspaceContext& workspace, rules::World world,
                             std::shared_ptr<const rules::Card> card, TakeGitLease take_lease,
                             std::string token)
    : workspace_(workspace),
      world_(std::move(world)),
      card_(std::move(card)),
      take_lease_(std::move(take_lease)),
      repo_(workspace.repo_of(world_, *card_)),
      token_(std::move(token)) {
  repo_.lineage = std::make_shared<git::Lineage>();
  repo_.hooks = hook_context_for(*this);
}

git::Worktree worktree_of(const WorkspaceContext& workspace, const rules::Card& card) {
  const WorktreeReady& place = card.tree->place;
  return {{workspace.workspace_id, card.id}, place.path, place.branch, place.mode};
}

const std::string& target_of(const rules::Card& card) {
  const bool is_logged = card.tree && !card.tree->place.target.empty();
  return is_logged ? card.tree->place.target : card.settings().base_ref;
}

std::string usual_branch(const rules::Card& card) {
  return fmt::format("grid/{}-{}", card.id, card.slug);
}

const std::string& EffectContext::target() const {
  return target_of(card());
}

git::Worktree EffectContext::worktree() const {
  if (card().tree) return worktree_of(workspace_, card());
  const WorkspaceMode mode = settings().workspace_mode;
  return {{workspace_.workspace_id, card_->id},
          mode == WorkspaceMode::worktree ? workspace_.home.worktrees() / std::to_string(card_->id)
                                          : repo_.root,
          mode == WorkspaceMode::base ? target() : usual_branch(card()),
          mode};
}

fs::path EffectContext::scratch(std::string_view purpose) const {
  return workspace_.home.worktrees() / fmt::format("{}-{}", card_->id, purpose);
}

fs::path EffectContext::working_folder() const {
  if (!card().run) return worktree().path;
  const Role role = card().run->intent.role;
  if (rules::judges_the_work(role)) return throwaway();
  return rules::is_black_box(role) ? workspace_.looking_folder(card_->id) : worktree().path;
}

std::vector<fs::path> EffectContext::checkouts_beside(const fs::path& folder) const {
  std::vector<fs::path> others{repo_.root};
  if (!worktree().is_users()) others.push_back(worktree().path);
  std::erase(others, folder);
  return others;
}

Result<> EffectContext::renew_scratch(const std::string& name, const fs::path& folder,
                                      const std::string& commit) const {
  GRID_TRY(once(name, [&]() -> Result<std::string> {
    const auto turn = take_lease_();
    GRID_TRY(git::close_scratch(repo_, folder));
    GRID_TRY(git::open_scratch(repo_, folder, commit));
    return "";
  }));
  return {};
}

Environment EffectContext::environment() const {
  Environment child = workspace_.environment_for(
      project_environment()->variables, world_.project(card().project)->path, settings().pass_env);
  child["GRID_CARD"] = std::to_string(card_->id);
  return child;
}

Result<> EffectContext::require_environment() const {
  const Environments::Pointer project = project_environment();
  const std::vector<std::string>& pass = settings().pass_env;
  return project->require(inheritable(project->with_stand_ins(), pass), pass);
}

void EffectContext::clear_earlier_folders() const {
  for (const fs::path& path : paths_in(workspace_.card_folder(card_->id))) {
    const std::string name = path.filename();
    if (name != token_ && !name.starts_with("server") && !name.starts_with(requests_prefix))
      remove_tree(path);
  }
  workspace_.remove_folders_of_ended_runs(world_);
  remove_file(workspace_.card_folder(card_->id));  // If that has emptied it.
}

Result<std::string> EffectContext::once(const std::string& name,
                                        const std::function<Result<std::string>()>& find) const {
  const fs::path note = folder() / name;
  if (is_there(note)) return read_file(note);
  std::string found = GRID_TRY(find());
  GRID_TRY(make_folder(folder()));
  GRID_TRY(replace_file(note, found, Durability::synced));
  return found;
}

Result<Plan> EffectContext::plan() const {
  return plan_of(workspace_, card());
}

Result<Plan> EffectContext::plan_with_subcards() const {
  Plan whole = GRID_TRY(plan());
  if (card().parent != 0) {
    const Plan above = plan_of(workspace_, *world_.card(card().parent)).value_or(Plan{});
    whole.changes_tests.insert(whole.changes_tests.end(), above.changes_tests.begin(),
                               above.changes_tests.end());
  }
  const bool names_files = !whole.files.empty();
  for (const CardId id : rules::parts_of(world_, card())) {
    const rules::Card& subcard = *world_.card(id);
    if (subcard.resolution != Resolution::done) continue;
    const Plan part = plan_of(workspace_, subcard).value_or(Plan{});
    if (names_files)
      whole.files.insert(whole.files.end(), subcard.files.begin(), subcard.files.end());
    whole.artifacts.insert(whole.artifacts.end(), part.artifacts.begin(), part.artifacts.end());
    whole.key_links.insert(whole.key_links.end(), part.key_links.begin(), part.key_links.end());
    // A plan speaks for its own work, and excuses nothing that was there before it.
    if (subcard.progress.verification && subcard.progress.verification->is_empty) continue;
    whole.changes_tests.insert(whole.changes_tests.end(), part.changes_tests.begin(),
                               part.changes_tests.end());
  }
  return whole;
}

Result<Plan> plan_of(const WorkspaceContext& workspace, const rules::Card& planned) {
  const auto& recorded = planned.progress.plan;
  if (!recorded) return Plan{};
  const auto text = read_intact(recorded->report, workspace.read);
  if (!text) {
    return failed("plan_unreadable", "the planner's report is no longer in the log",
                  fmt::format("have it planned again: `gridctl card move {} prepare`", planned.id));
  }
  return GRID_TRY(parse_report(*text)).plan;
}

Result<std::string> EffectContext::command(const std::optional<Blob>& command) const {
  if (!command) return "";
  if (auto text = read_intact(*command, workspace_.read)) return std::move(*text);
  return failed("command_unreadable", "a command of the project is no longer in the log",
                "retry, and the card takes the settings as they are now");
}

bool EffectContext::has_met_a_full_disk(const std::function<bool()>& is_stopped) const {
  using namespace std::chrono_literals;
  const auto is_full = [&] {
    return is_disk_full(workspace_.home.folder()) || is_disk_full(repo_.root);
  };
  if (!is_full()) return false;
  const fs::path full = is_disk_full(repo_.root) ? repo_.root : workspace_.home.folder();
  const Waits::Noted waiting = note_wait(wait_for_room(full));
  const auto deadline = std::chrono::steady_clock::now() + 10min;
  while (is_full() && !is_stopped() && std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(500ms);
  }
  return true;
}

}  // namespace grid
