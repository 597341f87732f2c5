#include "server/review_history.hpp"

#include "effects/cards/remarks.hpp"
#include "effects/cards/report.hpp"
#include "effects/cards/work_report.hpp"
#include "events/evidence.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::server {
namespace {

class ReviewHistory {
 public:
  ReviewHistory(CardId card, const BlobReader& read) : card_(card), read_(read) {}

  /// A record of the card, or of the attempt whose work it took.
  void take(const Record& record) {
    take_check(record);
    if (record.card == card_) record.event.visit([&](const auto& event) { see(event, record); });
  }

  ReviewView finish() && {
    view_.commands = std::move(commands_by_commit_[checked_]);
    return std::move(view_);
  }

 private:
  /// A check that finds its results in the cache runs nothing, so all checks of a commit count.
  void take_check(const Record& record) {
    if (std::exchange(batch_, record.batch_first) != record.batch_first) ran_.clear();
    if (const auto* ran = record.event.as<CommandRan>()) ran_.push_back(view_of(ran->run, record));
    const auto* checked = record.event.as<WorkChecked>();
    if (checked == nullptr) return;
    std::vector<CommandView>& all = commands_by_commit_[checked->verification.commit];
    for (CommandView& command : std::exchange(ran_, {})) all.push_back(std::move(command));
  }

  CommandView view_of(const CommandRun& run, const Record& record) const {
    return {.seq = record.seq,
            .purpose = std::string(purpose_phrase(run.purpose)),
            .command = spell_out(run.command, read_),
            .outcome = outcome_phrase(run),
            .has_failed = (run.status != 0 || run.timed_out) && !is_meant_to_fail(run.purpose)};
  }

  void see(const auto& /*event*/, const Record& /*record*/) {}

  void see(const CardMoved& moved, const Record& /*record*/) {
    if (moved.to != Stage::inbox) return;
    view_ = {};
    commit_.clear();
    checked_.clear();
  }

  void see(const WorktreeReady& ready, const Record& /*record*/) { base_ = ready.base; }
  void see(const BaseMerged& merged, const Record& /*record*/) { base_ = merged.commit; }
  void see(const WorkSaved& saved, const Record& /*record*/) { commit_ = saved.commit; }

  void see(const WorkChecked& checked, const Record& /*record*/) {
    commit_ = checked.verification.commit;
    base_ = checked.verification.base;
    // What has landed is shown with the evidence on which it was approved.
    if (!has_landed_) checked_ = commit_;
  }

  void see(const WorkDelivered& /*event*/, const Record& /*record*/) { has_landed_ = true; }

  void see(const WorkApproved& approved, const Record& record) {
    if (approved.by_person)
      view_.last_review = LastReview{record.time, commit_, base_, /*is_approval=*/true};
  }

  void see(const FeedbackGiven& given, const Record& record) {
    using enum FeedbackKind;
    if (given.role != Role::executor || commit_.empty()) return;
    has_landed_ = false;
    if (!contains(std::array{changes, answer, hint}, given.kind) || !given.message.quote) return;
    markdown::ReviewNote note = markdown::read_note(read_(*given.message.quote));
    if (given.kind == answer && note.remarks.empty()) return;  // It says nothing of the work.
    for (Thread& remark : note.remarks) remark.name = record.author.name;
    view_.last_review = LastReview{.time = record.time,
                                   .commit = commit_,
                                   .base = base_,
                                   .note = std::move(note.opening),
                                   .threads = std::move(note.remarks)};
  }

  void see(const RoundStarted& started, const Record& /*record*/) {
    for (const Concern& concern : started.concerns) {
      view_.threads.push_back({.key = concern.key,
                               .kind = concern.kind,
                               .name = concern.name,
                               .file = concern.file,
                               .line = concern.line,
                               .text = spell_out(concern.text, read_)});
    }
  }

  void see(const RoundAnswered& /*event*/, const Record& /*record*/) {
    for (Thread& thread : view_.threads) thread.is_settled = true;
  }

  void see(const RunEnded& ended, const Record& /*record*/) {
    const bool is_awaited = view_.last_review || !view_.threads.empty();
    if (!is_awaited || !ended.report || rules::base_role(ended.role) != Role::executor) return;
    const Result<Report> report = parse_report(read_(*ended.report));
    if (!report) return;
    const std::map<std::string, std::string> replies = markdown::replies_in(report->prose);
    add_answers(view_.threads, replies);
    if (!view_.last_review) return;
    LastReview last = *view_.last_review;
    add_answers(last.threads, replies);
    if (std::string summary = summary_in(report->prose); !summary.empty())
      last.summary = std::move(summary);
    view_.last_review = std::move(last);
  }

  static void add_answers(std::vector<Thread>& threads,
                          const std::map<std::string, std::string>& replies) {
    for (Thread& thread : threads) {
      const auto reply = replies.find(thread.key);
      if (reply != replies.end() && !thread.is_settled) thread.answer = reply->second;
    }
  }

  CardId card_;
  const BlobReader& read_;
  ReviewView view_;
  std::string commit_;  // The latest of the work, and what it builds on.
  std::string base_;
  std::string checked_;
  bool has_landed_ = false;
  Seq batch_ = 0;
  std::vector<CommandView> ran_;  // In that batch.
  std::map<std::string, std::vector<CommandView>> commands_by_commit_;
};

}  // namespace

Result<ReviewView> read_review_history(const RequestContext& context, const rules::Card& card) {
  std::vector<CardId> cards{card.id};
  if (const auto& chosen = card.progress.contest.chosen; chosen && chosen->attempt != 0)
    cards.push_back(chosen->attempt);
  ReviewHistory history(card.id, context.read);
  GRID_TRY(context.log.scan_cards(cards, 0, [&](const Record& record) {
    if (record.seq <= context.world.seq()) history.take(record);
    return record.seq < context.world.seq();
  }));
  return std::move(history).finish();
}

std::string report_in(std::string_view prose) {
  auto section = markdown::last_section(prose, "Review");
  if (!section) section = markdown::last_section(prose, "Summary");
  if (!section) return {};
  const std::string_view text = section->text;
  return std::string(trim(text.substr(std::min(text.find('\n'), text.size()))));
}

std::string summary_in(std::string_view prose) {
  return std::string(trim(markdown::read_work_report(report_in(prose)).summary.value_or("")));
}

}  // namespace grid::server
