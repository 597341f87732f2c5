// Starting missions, resuming them, and saying how far they are.

#include "rules/queries/missions.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/users_checkout.hpp"
#include "effects/views/places.hpp"
#include "events/support/text.hpp"
#include "rules/policy/options.hpp"
#include "rules/queries/resuming.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

/// As the files have them now, or else the last good ones. Nothing is stored.
Result<Settings> peek_at_settings(RequestContext& context) {
  const WorkspaceContext& workspace = context.workspace;
  const fs::path root = GRID_TRY(root_for(context));
  const rules::ProjectEntry* known = context.project_at(root);
  auto loaded = workspace.settings.project(
      known != nullptr ? context.place_of(known->id)
                       : ProjectPlace{slug_of(root.filename().native()),
                                      workspace.repo_at(root, context.path(), {})});
  if (loaded) return std::move(loaded->settings.rest);
  if (known == nullptr || !context.world.project(known->id)->settings)
    return Failure(loaded.error());
  context.warn(keeping_last_good(loaded.error()));
  return *context.world.project(known->id)->settings;
}

Result<rules::MissionSetup> plan_new(RequestContext& context, const RunRequest& ask) {
  const Settings settings = GRID_TRY(peek_at_settings(context));
  return rules::plan_launch(ask, settings, GRID_TRY(shell_settings(context.request.variables)));
}

/// The folder may be the mission's own, or the one that holds it.
rules::IsInOutputDir output_dir_test(const RequestContext& context, const RunRequest& ask) {
  return [&](const rules::Card& card) {
    const fs::path own = views::place_of(context.world, card).path();
    return ask.flags.output_dir == own || ask.flags.output_dir == own.parent_path();
  };
}

/// 0 if the request starts a new one.
Result<CardId> mission_to_resume(const RequestContext& context, const RunRequest& ask) {
  const rules::World& world = context.world;
  if (!ask.ref.empty())
    return rules::resumable_mission(world, *world.card(GRID_TRY(context.card_named(ask.ref))));
  if (!ask.resume && ask.goal.empty()) return CardId{0};
  return rules::mission_to_resume(world, GRID_TRY(context.project_if_any()), ask, context.read,
                                  output_dir_test(context, ask));
}

Result<rules::Resumption> plan_resumption(RequestContext& context, const RunRequest& ask,
                                          CardId id) {
  return rules::plan_resumption(context.world, *context.world.card(id), ask,
                                GRID_TRY(shell_settings(context.request.variables)),
                                output_dir_test(context, ask));
}

/// For `--commit before`. Nothing is committed for a command that the rules would refuse.
Result<> commit_users_changes(RequestContext& context, ProjectId project, const Command& command) {
  GRID_TRY(rules::decide(context.world, command, context.author));
  return context.operate({OperationKind::commit_checkout, project});
}

Result<Outcome> resume(RequestContext& context, const RunRequest& ask, CardId card) {
  if (!ask.attachments.empty()) {
    return bad_input("bad_flag", fmt::format("this resumes card {}, so nothing is attached", card),
                     fmt::format("use `gridctl card edit {} --attach FILE` first", card));
  }
  const ProjectId project = context.world.card(card)->project;
  GRID_TRY(take_shell(context, context.world.workspace().project(project).root));
  GRID_TRY(context.require_settings(project));
  const rules::Resumption resumption = GRID_TRY(plan_resumption(context, ask, card));
  if (ask.flags.commit == CommitPolicy::before) {
    GRID_TRY(commit_users_changes(context, project, {now(), card, resumption.action}));
  }
  for (const std::string& warning : resumption.setup.warnings) context.warn(warning);
  return context.change(card, {resumption.action});
}

/// 0 unless `ref` is a refinement, or one of its subcards.
Result<CardId> refinement_named(const RequestContext& context, const std::string& ref) {
  if (ref.empty()) return CardId{0};
  const CardId head = context.world.card(GRID_TRY(context.card_named(ref)))->head();
  return context.world.card(head)->errand == Errand::refine ? head : 0;
}

Result<Outcome> resume_refinement(RequestContext& context, const RunRequest& ask, CardId card) {
  GRID_TRY(context.require_settings(context.world.card(card)->project));
  const ResumeMission action{ask.flags, GRID_TRY(shell_settings(context.request.variables))};
  return context.change(card, {action});
}

/// It has no policy of its own, but works as a pipeline does.
Result<Outcome> preview_refinement(const RequestContext& context, const RunRequest& ask,
                                   CardId card) {
  GRID_TRY(rules::decide(context.world, {now(), card, ResumeMission{ask.flags}}, context.author));
  Preview preview{
      .route = Route::pipeline, .reason = "a refinement goes on as it began", .resumes = card};
  preview.policy.mode = context.world.card(card)->is_autonomous ? Mode::autopilot : Mode::guided;
  return preview;
}

Result<Outcome> preview_new(RequestContext& context, const RunRequest& ask) {
  Preview preview = rules::preview_of(GRID_TRY(plan_new(context, ask)));
  if (context.world.workspace().settings)
    GRID_TRY(rules::change_options(context.world.workspace(), {}, ask.changes));
  const git::Repo repo = context.workspace.repo_at(GRID_TRY(root_for(context)), context.path(), {});
  if (!ask.changes.base_ref.empty()) GRID_TRY(git::branch_tip(repo, ask.changes.base_ref));
  if (preview.policy.commit == CommitPolicy::before) preview.to_commit = files_to_commit(repo);
  return preview;
}

Result<Outcome> submit_start(RequestContext& context, ProjectId project, Proposal proposal) {
  return context.view(GRID_TRY(context.submit(project, 0, std::move(proposal))).card);
}

Result<Outcome> launch(RequestContext& context, const RunRequest& ask) {
  GRID_TRY(plan_new(context, ask));  // A bad request registers nothing.
  const ProjectId project = GRID_TRY(ready_for_mission(context, ask.changes));
  // A checkout that has moved has its settings only now.
  const rules::MissionSetup setup = GRID_TRY(plan_new(context, ask));
  Blobs blobs;
  FileCard action{.project = project, .changes = ask.changes, .is_mission = true};
  action.attachments = GRID_TRY(attachments_of(ask.attachments, blobs));
  action.launch = Launch{setup.mission, setup.reason, blobs.add(ask.goal)};
  Proposal proposal =
      GRID_TRY(propose_start(context, std::move(action), ask.goal, "the goal", std::move(blobs)));
  if (setup.mission.policy.commit == CommitPolicy::before) {
    GRID_TRY(commit_users_changes(context, project, {now(), 0, proposal.action}));
  }
  for (const std::string& warning : setup.warnings) context.warn(warning);
  return submit_start(context, project, std::move(proposal));
}

Result<Outcome> send_on_errand(RequestContext& context, FileCard action, const std::string& text,
                               std::string_view what) {
  const ProjectId project = GRID_TRY(ready_for_mission(context, action.changes));
  action.project = project;
  return submit_start(context, project, GRID_TRY(propose_start(context, action, text, what)));
}

MissionView without_tasks(const RequestContext& context, const rules::Card& card) {
  MissionView shown = rules::mission_view(context.world, card, context.cards_folder, context.read);
  context.add_wait(shown.head.card);
  for (PartView& part : shown.parts) context.add_wait(part.card);
  // A time that was asked for may lie well after the last event before it.
  const Time asked = context.request.at ? context.request.at->time : Time{};
  if (!context.is_present()) shown.as_of = std::max(context.world.time(), asked);
  return shown;
}

void add_tasks(PartView& part, const RequestContext& context) {
  const CardText& text = context.world.card(part.card.id)->text;
  const std::vector<bool>& ticks = text.outline.tasks;
  if (ticks.empty()) return;
  const std::string file = context.read(text.file);
  std::vector<std::string> titles = markdown::task_titles(body_of(file));
  for (std::size_t i = 0; i < std::min(titles.size(), ticks.size()); ++i) {
    part.tasks.push_back({std::move(titles[i]), ticks[i]});
  }
}

}  // namespace

std::vector<std::string> files_to_commit(const git::Repo& repo) {
  std::vector<std::string> files = git::tracked_changes(repo).value_or(std::vector<std::string>{});
  for (std::string& file : files) file = valid_utf8(file);
  return files;
}

MissionView RequestContext::mission(CardId card) const {
  MissionView shown = without_tasks(*this, *world.card(card));
  add_tasks(shown.head, *this);
  for (PartView& part : shown.parts) add_tasks(part, *this);
  return shown;
}

Result<Outcome> answer(RequestContext& context, const RunRequest& ask) {
  if (const CardId refinement = GRID_TRY(refinement_named(context, ask.ref))) {
    return resume_refinement(context, ask, refinement);
  }
  const CardId card = GRID_TRY(mission_to_resume(context, ask));
  return card == 0 ? launch(context, ask) : resume(context, ask, card);
}

Result<Outcome> answer(RequestContext& context, const PreviewRequest& ask) {
  if (const CardId refinement = GRID_TRY(refinement_named(context, ask.run.ref))) {
    return preview_refinement(context, ask.run, refinement);
  }
  const CardId card = GRID_TRY(mission_to_resume(context, ask.run));
  if (card == 0) return preview_new(context, ask.run);
  rules::Resumption resumption = GRID_TRY(plan_resumption(context, ask.run, card));
  Preview preview = rules::preview_of(std::move(resumption.setup));
  preview.resumes = card;
  preview.mode_is_open = false;
  preview.background = resumption.action.background;
  if (ask.run.flags.commit == CommitPolicy::before)
    preview.to_commit = files_to_commit(context.place_of(context.world.card(card)->project).repo);
  return preview;
}

Result<Outcome> answer(RequestContext& context, const MissionsRequest& ask) {
  if (!ask.ref.empty())
    return MissionList{{context.mission(GRID_TRY(context.card_named(ask.ref)))}};
  const auto project = GRID_TRY(context.project_if_any());
  if (!project) GRID_TRY(root_for(context));
  MissionList list;
  if (!project) return list;
  for (const rules::Card* card : rules::missions_of(context.world, *project)) {
    // Its refinement goes on spending, so it is shown, and stopped, like a mission.
    const rules::Card* refinement = context.world.card(card->progress.inspection.refinement);
    if (refinement != nullptr && refinement->is_active())
      list.missions.push_back(context.mission(refinement->id));
    // Reading the text of every mission that ever was would make this slow.
    list.missions.push_back(card->is_open() ? context.mission(card->id)
                                            : without_tasks(context, *card));
  }
  return list;
}

Result<Outcome> answer(RequestContext& context, const InspectRequest& ask) {
  const std::string text = trim(ask.focus).empty() ? "Refine the product" : "Refine: " + ask.focus;
  return send_on_errand(context, {.errand = Errand::refine, .is_autonomous = ask.autopilot}, text,
                        "the focus");
}

Result<Outcome> answer(RequestContext& context, const DebugRequest& ask) {
  FileCard action{.changes = ask.changes, .errand = Errand::debug};
  action.changes.type.clear();  // The errand decides it.
  return send_on_errand(context, std::move(action), ask.symptom, "the symptom");
}

}  // namespace grid::server
