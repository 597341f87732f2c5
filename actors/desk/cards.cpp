// Filing cards and writing on them.

#include <fmt/core.h>

#include "actors/desk/visit.hpp"
#include "effects/work/bench.hpp"
#include "events/limits.hpp"
#include "events/text.hpp"
#include "rules/card/settings.hpp"
#include "rules/queries.hpp"

namespace grid::actors {
namespace {

struct Heading {
  std::string title;
  std::string overflow;  // All that was typed, if the title holds only a part of it.
};

Result<Heading> heading_of(std::string_view typed, std::string_view what) {
  GRID_TRY(check_text(typed, what));
  typed = trim(typed);
  if (one_line(typed).empty()) {
    return bad_input("empty_text", fmt::format("{} is empty", what),
                     "say in a few words what should be done");
  }
  Heading heading{shorten(one_line(typed.substr(0, typed.find('\n'))), limits::title_characters)};
  if (heading.title != typed) heading.overflow = typed;
  return heading;
}

Result<> check_base(const Visit& visit, ProjectId project, const CardChanges& changes) {
  if (!changes.base_ref.empty())
    GRID_TRY(git::branch_tip(visit.place_of(project).repo, changes.base_ref));
  return {};
}

Result<Outcome> file(Visit& visit, FileCard action, const SetBody& content) {
  const std::string body = GRID_TRY(set_body("", content));
  if (action.start) action.shell = GRID_TRY(shell_settings(visit.request.variables));
  Proposal proposal;
  action.text = {proposal.blobs.add(card_text(body)), markdown::outline_of(body)};
  const ProjectId project = action.project;
  proposal.action = std::move(action);
  return visit.view(GRID_TRY(visit.submit(project, 0, std::move(proposal))).card);
}

Result<std::string> commit_task(const Visit& visit, const rules::Card& card, std::uint32_t task) {
  const Site& site = visit.desk.site;
  const std::string text = site.read(card.text.file);
  const std::vector<std::string> titles = markdown::task_titles(body_of(text));
  const std::string subject =
      task <= titles.size() ? shorten(one_line(titles[task - 1]), 72) : card.title;
  const Turn turn = GRID_TRY(visit.desk.engine.take_turn(card.project));
  // The run may have ended meanwhile, and what is in the worktree then is not its work.
  const rules::World present = GRID_TRY(visit.desk.engine.look());
  if (present.run(card.run->intent.run) == nullptr) return "";
  return git::save_work(site.repo_of(visit.world, card), worktree_of(site, card), subject);
}

}  // namespace

Result<Outcome> answer(Visit& visit, const RunRequest& ask) {
  const Heading heading = GRID_TRY(heading_of(ask.goal, "the goal"));
  const ProjectId project = GRID_TRY(ready_for_mission(visit, ask.changes));
  return file(visit,
              {.project = project,
               .title = heading.title,
               .changes = ask.changes,
               .start = true,
               .is_mission = true},
              {.body = ask.goal});
}

Result<Outcome> answer(Visit& visit, const NewCardRequest& ask) {
  const Heading heading = GRID_TRY(heading_of(ask.title, "the title"));
  const ProjectId project = GRID_TRY(visit.project());
  GRID_TRY(visit.require_settings(project));
  GRID_TRY(check_base(visit, project, ask.changes));
  return file(
      visit,
      {.project = project, .title = heading.title, .changes = ask.changes, .start = ask.start},
      {heading.overflow, ask.body});
}

Result<Outcome> answer(Visit& visit, const ForkRequest& ask) {
  GRID_TRY(check_text(ask.note, "the note"));
  const rules::World then = GRID_TRY(replay::world_at(
      visit.desk.log, GRID_TRY(visit.seq_of(ask.from)), rules::number_in(ask.ref)));
  const rules::Card& origin = *then.card(GRID_TRY(rules::find_card(then, ask.ref)));
  const auto text = GRID_TRY(visit.desk.log.text(origin.text.file));
  if (!text)
    return refused("text_erased",
                   fmt::format("the text that card {} had then has been erased", origin.id),
                   "fork it at a later point");
  std::string body(body_of(*text));
  if (!trim(ask.note).empty())
    body = markdown::append_sections(body, {{"Fork", "## Fork\n" + ask.note}});

  FileCard action{.project = origin.project,
                  .title = origin.title,
                  .changes = rules::inherit(origin, ask.changes),
                  .origin = Origin{origin.id, then.seq(), origin.latest_commit()}};
  if (origin.progress.planned) action.plan = origin.progress.plan;
  return file(visit, std::move(action), {.body = body});
}

Result<Outcome> answer(Visit& visit, const DeleteRequest& ask) {
  return visit.change(GRID_TRY(visit.card_named(ask.ref)), {DeleteCard{}});
}

Result<Outcome> answer(Visit& visit, const RestoreRequest& ask) {
  return visit.change(GRID_TRY(visit.card_named(ask.ref)), {RestoreCard{}});
}

Result<Outcome> answer(Visit& visit, const EditCardRequest& ask) {
  const CardId card = GRID_TRY(visit.card_named(ask.ref));
  const Heading heading = ask.title ? GRID_TRY(heading_of(*ask.title, "the title")) : Heading{};
  GRID_TRY(check_base(visit, visit.world.card(card)->project, ask.changes));
  Proposal proposal{EditCard{heading.title, ask.changes}};
  if (ask.body || !heading.overflow.empty()) proposal.edit = SetBody{heading.overflow, ask.body};
  return visit.change(card, std::move(proposal));
}

Result<Outcome> answer(Visit& visit, const TickRequest& ask) {
  const CardId id = GRID_TRY(visit.card_named(ask.ref));
  TickTask action{ask.task};
  // Nothing is committed for a tick that the rules would refuse.
  GRID_TRY(rules::decide(visit.world, {now(), id, action}, visit.author));
  const rules::Card& card = *visit.world.card(id);
  if (card.is_being_executed()) action.commit = GRID_TRY(commit_task(visit, card, ask.task));
  return visit.change(id, {.action = action, .edit = TickBox{ask.task}});
}

Result<Outcome> answer(Visit& visit, const NoteRequest& ask) {
  Proposal proposal;
  proposal.action = AddNote{GRID_TRY(quote_input(proposal.blobs, ask.note, "the note"))};
  return visit.change(GRID_TRY(visit.card_named(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(Visit& visit, const HeartbeatRequest& ask) {
  return visit.change(GRID_TRY(visit.card_named(ask.ref)), {Beat{}});
}

}  // namespace grid::actors
