#include "effects/intake/tracker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/forge/voices.hpp"
#include "effects/steps/publishing.hpp"
#include "events/support/digest.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::intake {
namespace {

constexpr std::size_t longest_quotation = 64 * limits::kib;

bool has_label(const forge::Ticket& ticket, const std::string& label) {
  return std::any_of(ticket.labels.begin(), ticket.labels.end(),
                     [&](const std::string& name) { return fold_case(name) == fold_case(label); });
}

std::string title_for(const forge::Ticket& ticket) {
  const std::string title = shorten(ticket.title, limits::title_characters);
  return title.empty() ? fmt::format("Issue {}", ticket.number) : title;
}

/// In a code fence, so that nothing in it passes for a heading or a task of the card's.
markdown::Part quoted_section(const std::string& heading, std::string_view lead, std::string text) {
  std::erase(text, '\r');
  return {heading,
          fmt::format("## {}\n{}\n\n{}\n", heading, lead,
                      trim(markdown::fenced(shorten(printable(text), longest_quotation))))};
}

markdown::Part issue_section(const forge::Ticket& ticket) {
  return quoted_section("Issue", fmt::format("Quoted from {}:", ticket.url),
                        fmt::format("{}\n\n{}", ticket.title, ticket.body));
}

/// Nothing if there are none, and `was_there` is false.
Result<std::optional<markdown::Part>> comments_section(const Tracker& tracker,
                                                       const forge::Ticket& ticket,
                                                       bool was_there) {
  std::string text;
  for (const forge::Remark& remark : GRID_TRY(tracker.forge.comments_on(ticket.number))) {
    if (asks_something(remark) && GRID_TRY(may_steer(tracker.forge, remark.author)))
      text += fmt::format("{}: {}\n\n", remark.author.name, remark.body);
  }
  if (text.empty() && !was_there) return std::nullopt;
  return quoted_section("Issue comments", "Quoted from people with write access:", text);
}

/// A text that has been erased is not brought back.
bool differs(const Tracker& tracker, const Blob& known, const std::string& text) {
  return read_intact(known, tracker.workspace.read).value_or(text) != text;
}

/// Not every forge says when a text was edited, so any change counts.
bool has_changed_since_labelled(const forge::Ticket& ticket, const forge::TicketHistory& history) {
  constexpr std::chrono::seconds precision{1};
  return ticket.changed_at > history.labelled_at + precision;
}

Result<> take_issue(const Tracker& tracker, const forge::Ticket& ticket) {
  // As `gridctl import` names it, so that an issue which was imported is known.
  const std::string source =
      fmt::format("{}:{}:{}", tracker.project, name_of(tracker.forge.kind()), ticket.url);
  if (imported_cards(tracker.log.look()).contains(source)) return {};
  const forge::TicketHistory history =
      GRID_TRY(tracker.forge.history_of(ticket.number, tracker.label));
  if (!GRID_TRY(may_steer(tracker.forge, history.labeller))) return {};

  Proposal proposal;
  std::vector<markdown::Part> parts{issue_section(ticket)};
  Issue issue{.url = ticket.url,
              .number = ticket.number,
              .is_open = true,
              .text = proposal.blobs.add(parts.front().text),
              .labelling = history.labelling,
              .labelled_by = history.labeller.name};
  if (const auto comments = GRID_TRY(comments_section(tracker, ticket, /*was_there=*/false))) {
    issue.comments = proposal.blobs.add(comments->text);
    parts.push_back(*comments);
  }
  const std::string body = markdown::append_sections("", parts);
  const CardText text{proposal.blobs.add(card_text(body)), markdown::outline_of(body)};
  const bool may_be_edited = has_changed_since_labelled(ticket, history) &&
                             !GRID_TRY(may_steer(tracker.forge, ticket.author));
  proposal.action =
      TakeIssue{tracker.project, source, title_for(ticket), text, issue, may_be_edited};
  return tracker.log.submit(0, std::move(proposal));
}

/// Its author can always edit it. If they may not steer, it takes a new labelling by one who may.
Result<bool> vouch_for_text(const Tracker& tracker, const forge::Ticket& ticket, Issue& issue) {
  if (GRID_TRY(may_steer(tracker.forge, ticket.author))) return true;
  const forge::TicketHistory history =
      GRID_TRY(tracker.forge.history_of(ticket.number, tracker.label));
  if (history.labelling == issue.labelling || has_changed_since_labelled(ticket, history) ||
      !GRID_TRY(may_steer(tracker.forge, history.labeller)))
    return false;
  issue.labelling = history.labelling;
  issue.labelled_by = history.labeller.name;
  return true;
}

Result<> follow_edits(const Tracker& tracker, const rules::Card& card,
                      const forge::Ticket& ticket) {
  Proposal proposal;
  FollowIssue action{*card.issue};
  Issue& issue = action.issue;
  issue.is_open = true;
  issue.closed_by.clear();
  AddSections edit{.replace = true};
  const markdown::Part section = issue_section(ticket);
  if (GRID_TRY(vouch_for_text(tracker, ticket, issue)) &&
      differs(tracker, issue.text, section.text)) {
    const std::string title_line = fmt::format("`\n{}\n", ticket.title);
    if (tracker.workspace.read(issue.text).find(title_line) == std::string::npos)
      action.title = title_for(ticket);
    issue.text = proposal.blobs.add(section.text);
    edit.parts.push_back(section);
  }
  const auto comments = GRID_TRY(comments_section(tracker, ticket, issue.comments.has_value()));
  if (comments && (!issue.comments || differs(tracker, *issue.comments, comments->text))) {
    issue.comments = proposal.blobs.add(comments->text);
    edit.parts.push_back(*comments);
  }
  if (card.issue == issue) return {};
  if (!edit.parts.empty()) proposal.edit = std::move(edit);
  proposal.action = std::move(action);
  return tracker.log.submit(card.id, std::move(proposal));
}

/// `ticket` has the number 0 if the issue is gone. Returns whether that has been dealt with.
Result<bool> follow_closing(const Tracker& tracker, const rules::Card& card,
                            const forge::Ticket& ticket) {
  if (!card.issue->is_open) return true;
  // A merge closes it, and the card is about to learn of that merge.
  if (rules::has_open_pull_request(card) &&
      GRID_TRY(tracker.forge.request(card.pull_request->number)).state == PullRequestState::merged)
    return false;
  Issue issue = *card.issue;
  issue.is_open = false;
  if (ticket.number != 0) {
    const forge::Person closer =
        GRID_TRY(tracker.forge.history_of(issue.number, tracker.label)).closer;
    if (GRID_TRY(may_steer(tracker.forge, closer))) issue.closed_by = closer.name;
  }
  return tracker.log.submit(card.id, {FollowIssue{issue}}).has_value();
}

/// `card` is null for an issue that may have none yet.
Result<> read_issue(const Tracker& tracker, TrackerMemory& memory, const rules::Card* card,
                    const forge::Ticket& ticket) {
  const std::uint64_t number = card == nullptr ? ticket.number : card->issue->number;
  const std::string state =
      sha256({ticket.stamp, ticket.is_open ? "open" : "closed", ticket.title, ticket.body});
  if (memory.read[number] == state) return {};
  if (card == nullptr) {
    GRID_TRY(take_issue(tracker, ticket));
  } else if (ticket.is_open) {
    GRID_TRY(follow_edits(tracker, *card, ticket));
  } else if (!GRID_TRY(follow_closing(tracker, *card, ticket))) {
    return {};
  }
  memory.read[number] = state;
  return {};
}

Result<forge::Ticket> ticket_if_there(const Tracker& tracker, std::uint64_t number) {
  Result<forge::Ticket> ticket = tracker.forge.ticket(number);
  return !ticket && ticket.error().code == "remote_refused" ? forge::Ticket{} : ticket;
}

}  // namespace

Result<> read_issues(const Tracker& tracker, TrackerMemory& memory) {
  std::map<std::uint64_t, forge::Ticket> labelled;
  for (forge::Ticket& ticket : GRID_TRY(tracker.forge.tickets(tracker.label))) {
    if (has_label(ticket, tracker.label)) labelled[ticket.number] = std::move(ticket);
  }
  const rules::World world = tracker.log.look();
  for (const rules::Card* card : world.cards_in_memory()) {
    if (card->project != tracker.project || !follows_an_issue(*card)) continue;
    const auto listed = labelled.extract(card->issue->number);
    if (!card->is_open() || (!listed && !card->issue->is_open)) continue;
    const forge::Ticket ticket =
        listed ? listed.mapped() : GRID_TRY(ticket_if_there(tracker, card->issue->number));
    GRID_TRY(read_issue(tracker, memory, card, ticket));
  }
  for (const auto& [number, ticket] : labelled)
    GRID_TRY(read_issue(tracker, memory, nullptr, ticket));
  return {};
}

}  // namespace grid::intake
