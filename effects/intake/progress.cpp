#include "effects/intake/progress.hpp"

#include <fmt/core.h>

#include "effects/forge/voices.hpp"
#include "effects/steps/publishing.hpp"
#include "events/support/text.hpp"

namespace grid::intake {
namespace {

std::string standing_of(const rules::Card& card) {
  if (card.resolution == Resolution::done) return "is done";
  if (card.resolution) return "was closed without being done";
  if (card.stage == Stage::inbox) return "waits in Inbox";
  return fmt::format("is in {}{}", capitalised(name_of(card.stage)),
                     card.checkpoint ? ", and needs a person" : "");
}

/// The issue may be public, so this has no words but the engine's.
std::string status_of(const rules::Card& card) {
  std::string status =
      fmt::format("Grid has this as card {}, which {}.", card.id, standing_of(card));
  if (card.pull_request) status += " Its pull request is " + card.pull_request->url;
  return status;
}

Result<> write_comment(const Tracker& tracker, const rules::Card& card, const std::string& status) {
  const std::string name = fmt::format("progress {} {}", tracker.workspace.workspace_id, card.id);
  const std::string text = forge::marked(name, status);
  const std::vector<forge::Remark> comments =
      GRID_TRY(tracker.forge.comments_on(card.issue->number));
  const forge::Remark* own = GRID_TRY(find_marked(tracker.forge, comments, name));
  if (own != nullptr && own->body == text) return {};
  return tracker.forge.comment(card.issue->number, own == nullptr ? 0 : own->id, text);
}

/// An issue that is locked or gone is not tried again until there is more to say.
Result<> show_status(const Tracker& tracker, const rules::Card& card, const std::string& status) {
  const Result<> written = write_comment(tracker, card, status);
  if (!written && written.error().code != "remote_refused") return written;
  if (!written) {
    Proposal warning;
    warning.action =
        Warn{warning.blobs.quote("Its comment on the issue was refused:", written.error().message)};
    GRID_TRY(tracker.log.submit(card.id, std::move(warning)));
  }
  return tracker.log.submit(card.id, {AnswerIssue{status}});
}

}  // namespace

Result<> show_progress(const Tracker& tracker) {
  const rules::World world = tracker.log.look();
  for (const rules::Card* card : world.cards_in_memory()) {
    if (card->project != tracker.project || !follows_an_issue(*card) || card->is_deleted())
      continue;
    const std::string status = status_of(*card);
    if (status != card->issue_status) GRID_TRY(show_status(tracker, *card, status));
  }
  return {};
}

}  // namespace grid::intake
