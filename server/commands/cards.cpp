// Filing cards and writing on them.

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/queries/cards.hpp"
#include "server/handlers.hpp"

namespace grid::server {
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

Result<> check_base(const RequestContext& context, ProjectId project, const CardChanges& changes) {
  if (!changes.base_ref.empty())
    GRID_TRY(git::branch_tip(context.place_of(project).repo, changes.base_ref));
  return {};
}

Result<Proposal> propose(const RequestContext& context, FileCard action, const SetBody& content,
                         Proposal proposal) {
  const std::string body = GRID_TRY(set_body("", content));
  if (action.start) action.shell = GRID_TRY(shell_settings(context.request.variables));
  action.text = {proposal.blobs.add(card_text(body)), markdown::outline_of(body)};
  proposal.action = std::move(action);
  return proposal;
}

Result<CardView> file(RequestContext& context, FileCard action, const SetBody& content,
                      Proposal proposal = {}) {
  const ProjectId project = action.project;
  proposal = GRID_TRY(propose(context, std::move(action), content, std::move(proposal)));
  return context.view(GRID_TRY(context.submit(project, 0, std::move(proposal))).card);
}

Result<CardChanges> with_links(const RequestContext& context, CardChanges changes,
                               const Links& links) {
  changes.project = 0;
  changes.parent.reset();
  changes.blocked_by.reset();
  if (links.parent)
    changes.parent = trim(*links.parent).empty() ? 0 : GRID_TRY(context.card_named(*links.parent));
  if (!links.blocked_by) return changes;
  changes.blocked_by.emplace();
  for (const std::string_view ref : split(*links.blocked_by, ',')) {
    if (!trim(ref).empty())
      changes.blocked_by->ids.push_back(GRID_TRY(rules::find_card(context.world, ref)));
  }
  return changes;
}

Result<ProjectId> project_for(RequestContext& context, const NewCardRequest& ask, CardId parent) {
  if (ask.new_project) return new_project(context);
  if (parent != 0 && context.request.project.empty()) return context.world.card(parent)->project;
  return context.project();
}

void mention(RequestContext& context, const CardView& card, const Suggestions& guesses,
             const std::vector<CardId>& pointed_out) {
  for (const SimilarCard& closed : guesses.duplicates) {
    if (contains(pointed_out, closed.id)) continue;
    context.warn(fmt::format("the closed card {} ({}) asked the same", closed.id, closed.title));
  }
  for (const SimilarCard& open : guesses.overlaps) {
    const bool is_linked = contains(card.blocked_by, open.id) || card.parent == open.id;
    if (is_linked || contains(pointed_out, open.id)) continue;
    context.warn(fmt::format(
        "card {0} ({1}) touches {2} too; to wait for it: `gridctl card edit {3} --blocked-by {0}`",
        open.id, open.title, join(open.files, ", "), card.id));
  }
}

/// For an action that starts a card, which then takes the settings as they are.
template <class Kind>
Result<Outcome> start_by(RequestContext& context, const std::string& ref) {
  const CardId card = GRID_TRY(context.card_named(ref));
  GRID_TRY(context.require_settings(context.world.card(card)->project));
  return context.change(card, {Kind{GRID_TRY(shell_settings(context.request.variables))}});
}

}  // namespace

Result<std::vector<Attachment>> attachments_of(const std::vector<Upload>& uploads, Blobs& blobs) {
  constexpr std::size_t longest_name = 200;
  std::vector<Attachment> attachments;
  std::set<std::string> names;
  for (const Upload& upload : uploads) {
    const std::string& name = upload.name;
    const bool is_plain = !name.empty() && name.size() <= longest_name && name == printable(name) &&
                          name.find_first_of("/\n\t") == std::string::npos && name != "." &&
                          name != "..";
    if (!is_plain || !names.insert(name).second) {
      return bad_input("bad_attachment",
                       fmt::format("\"{}\" cannot name an attachment{}",
                                   shorten(printable(name), 40), is_plain ? " twice" : ""),
                       "rename the file");
    }
    if (upload.content.size() > limits::attachment_bytes) {
      return bad_input("too_large",
                       fmt::format("{} is over the limit of {} MiB for an attachment", name,
                                   limits::attachment_bytes / limits::mib),
                       "name its path in the card's text instead");
    }
    attachments.push_back({name, blobs.add(upload.content)});
  }
  return attachments;
}

Result<Proposal> propose_start(const RequestContext& context, FileCard action,
                               const std::string& text, std::string_view what, Blobs blobs) {
  action.title = GRID_TRY(heading_of(text, what)).title;
  action.changes = GRID_TRY(with_links(context, action.changes, {}));
  action.start = true;
  return propose(context, std::move(action), {.body = text}, {.blobs = std::move(blobs)});
}

Result<Outcome> answer(RequestContext& context, const NewCardRequest& ask, TextIndex& texts) {
  const Heading heading = GRID_TRY(heading_of(ask.title, "the title"));
  GRID_TRY(check_text(ask.body, "the card's body"));
  Proposal proposal;
  FileCard action{.title = heading.title,
                  .changes = GRID_TRY(with_links(context, ask.changes, ask.links)),
                  .start = ask.start,
                  .is_idea = ask.is_idea,
                  .attachments = GRID_TRY(attachments_of(ask.attachments, proposal.blobs))};
  action.project = GRID_TRY(project_for(context, ask, action.changes.parent.value_or(0)));
  GRID_TRY(context.require_settings(action.project));
  GRID_TRY(check_base(context, action.project, ask.changes));
  const Suggestions guesses = suggestions_for(context, texts, action.project, ask.title, ask.body);
  action.suggested_difficulty = guesses.difficulty;
  const CardView card =
      GRID_TRY(file(context, action, {heading.overflow, ask.body}, std::move(proposal)));
  mention(context, card, guesses, ask.pointed_out);
  return card;
}

Result<Outcome> answer(RequestContext& context, const ReopenRequest& ask) {
  const CardId card = GRID_TRY(context.card_named(ask.ref));
  const NewCardRequest& wish = ask.card;
  const ProjectId project = context.world.card(card)->project;
  GRID_TRY(check_text(wish.title, "the title"));
  GRID_TRY(check_text(wish.body, "the card's body"));
  GRID_TRY(context.require_settings(project));
  GRID_TRY(check_base(context, project, wish.changes));
  Proposal proposal;
  ReopenCard action{.start = wish.start,
                    .shell = GRID_TRY(shell_settings(context.request.variables))};
  action.edit.changes = GRID_TRY(with_links(context, wish.changes, wish.links));
  action.edit.attachments = GRID_TRY(attachments_of(wish.attachments, proposal.blobs));
  proposal.action = std::move(action);
  const std::string section = fmt::format("## Asked again\n{}\n\n{}", wish.title, wish.body);
  proposal.edit = AddSections{{{"Asked again", section}}};
  return context.change(card, std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const FireRequest& ask) {
  const CardId card = GRID_TRY(context.card_named(ask.ref));
  GRID_TRY(context.require_repository(context.world.card(card)->project));
  GRID_TRY(context.require_settings(context.world.card(card)->project));
  const std::size_t queued = context.world.card(card)->firings.queued.size();
  const Accepted accepted =
      GRID_TRY(context.submit(context.world.card(card)->project, card, {FireCard{}}));
  if (accepted.card == card && !ask.is_quiet) {
    const bool was_queued = context.world.card(card)->firings.queued.size() > queued;
    context.warn(
        was_queued ? "a run card is still open, so this firing is queued"
                   : fmt::format("this firing was skipped; `gridctl log {} --type firing` says why",
                                 card));
  }
  return context.view(accepted.card);
}

Result<Outcome> answer(RequestContext& context, const PromoteRequest& ask) {
  return context.change(GRID_TRY(context.card_named(ask.ref)), {PromoteCard{}});
}

Result<Outcome> answer(RequestContext& context, const RefineRequest& ask) {
  return start_by<RefineCard>(context, ask.ref);
}

Result<Outcome> answer(RequestContext& context, const RevertRequest& ask) {
  return start_by<RevertCard>(context, ask.ref);
}

Result<Outcome> answer(RequestContext& context, const DeleteRequest& ask) {
  return context.change(GRID_TRY(context.card_named(ask.ref)), {DeleteCard{}});
}

Result<Outcome> answer(RequestContext& context, const RestoreRequest& ask) {
  return context.change(GRID_TRY(context.card_named(ask.ref)), {RestoreCard{}});
}

Result<Outcome> answer(RequestContext& context, const EditCardRequest& ask) {
  const CardId card = GRID_TRY(context.card_named(ask.ref));
  const Heading heading = ask.title ? GRID_TRY(heading_of(*ask.title, "the title")) : Heading{};
  CardChanges changes = GRID_TRY(with_links(context, ask.changes, ask.links));
  if (!ask.project.empty()) changes.project = GRID_TRY(context.project_named(ask.project));
  const ProjectId project =
      changes.project != 0 ? changes.project : context.world.card(card)->project;
  GRID_TRY(context.require_settings(project));
  GRID_TRY(check_base(context, project, changes));
  Proposal proposal;
  EditCard action{heading.title, changes,
                  GRID_TRY(attachments_of(ask.attachments, proposal.blobs))};
  if (!ask.commit_message.empty())
    action.commit_message =
        GRID_TRY(quote_input(proposal.blobs, ask.commit_message, "the message"));
  if (ask.base && !ask.base->edit_prevails) action.base_title = ask.base->title;
  proposal.action = std::move(action);
  if (ask.body && ask.base) {
    const std::string body = GRID_TRY(set_body("", {heading.overflow, ask.body}));
    proposal.edit = MergeBody{ask.base->body, body, ask.base->edit_prevails};
  } else if (ask.body || !heading.overflow.empty()) {
    proposal.edit = SetBody{heading.overflow, ask.body};
  }
  return context.change(card, std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const TickRequest& ask) {
  const CardId id = GRID_TRY(context.card_named(ask.ref));
  const TickTask action{ask.task};
  // Nothing is committed for a tick that the rules would refuse.
  GRID_TRY(rules::decide(context.world, {now(), id, action}, context.author));
  const ProjectId project = context.world.card(id)->project;
  GRID_TRY(context.operate({OperationKind::commit_task, project, id, "", ask.task}));
  return context.change(id, {.action = action, .edit = TickBox{ask.task}});
}

Result<Outcome> answer(RequestContext& context, const UntickRequest& ask) {
  return context.change(GRID_TRY(context.card_named(ask.ref)),
                        {.action = EditCard{}, .edit = ClearBox{ask.task}});
}

Result<Outcome> answer(RequestContext& context, const NoteRequest& ask) {
  Proposal proposal;
  proposal.action = AddNote{GRID_TRY(quote_input(proposal.blobs, ask.note, "the note"))};
  return context.change(GRID_TRY(context.card_named(ask.ref)), std::move(proposal));
}

Result<Outcome> answer(RequestContext& context, const HeartbeatRequest& ask) {
  return context.change(GRID_TRY(context.card_named(ask.ref)), {Beat{}});
}

}  // namespace grid::server
