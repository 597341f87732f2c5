// What a run did, and who is behind a commit.

#include <fmt/core.h>

#include "replay/explain.hpp"
#include "rules/queries/cards.hpp"

namespace grid::replay {
namespace {

void add_ending(Disc& disc, const RunEnded& ended, Time time, const BlobReader& read) {
  const auto text = [&](const std::optional<Blob>& blob) { return blob ? read(*blob) : ""; };
  disc.ended = time;
  disc.ending = ended.ending;
  disc.answered_by = ended.model;
  disc.cost_usd = ended.usage.cost_usd;
  disc.tokens = ended.usage.tokens;
  disc.transcript = text(ended.transcript);
  disc.errors = text(ended.errors);
  disc.report = text(ended.report);
  disc.detail = spell_out(ended.detail, read);
}

/// Follows a card's events to the first commit that holds the one in question, and on to its
/// landing.
struct Tracer {
  Attribution& found;
  const Holds& holds;
  const BlobReader& read;
  std::optional<RunStarted> run;  // Until the end of the batch that ends it.
  Seq run_ends = 0;
  bool is_made = false;
  std::optional<RunStarted> last_maker;  // The executor's latest.

  void take(const Record& record) {
    if (run_ends != 0 && record.seq > run_ends) run.reset();
    record.event.visit([&](const auto& event) { see(event, record); });
  }

  /// The commit that merges the work is in none that was checked, and answers to the last of them.
  bool may_be_in(const std::string& commit) const { return !is_made || holds(commit); }

  /// What was checked and approved so far did not have the commit.
  void forget_judgement() {
    found.verification.reset();
    found.approver.reset();
    found.approved_at = {};
    found.approved_commit.clear();
    found.is_override = false;
  }

  void name_run(const RunStarted& maker) {
    found.run = maker.run;
    found.account = maker.account;
    found.model = maker.model;
  }

  void see(const auto& /*event*/, const Record& /*record*/) {}

  void see(const CardFiled& filed, const Record& record) {
    found.title = filed.title;
    found.asked_by = record.author;
  }

  void see(const CardRetitled& retitled, const Record& /*record*/) { found.title = retitled.title; }

  void see(const RunStarted& started, const Record& /*record*/) {
    run = started;
    if (rules::base_role(started.role) == Role::executor) last_maker = started;
    run_ends = 0;
  }

  void see(const RunEnded& ended, const Record& record) {
    run_ends = record.batch_last;
    if (ended.model.empty()) return;
    if (run) run->model = ended.model;
    if (last_maker && last_maker->run == ended.run) last_maker->model = ended.model;
    if (found.run == ended.run) found.model = ended.model;
  }

  void see(const WorkSaved& saved, const Record& /*record*/) {
    if (is_made || !holds(saved.commit)) return;
    is_made = true;
    forget_judgement();
    name_run(run.value_or(RunStarted{}));
  }

  void see(const WorkChecked& checked, const Record& /*record*/) {
    if (!may_be_in(checked.verification.commit)) return;
    found.verification = rules::view_of(checked.verification, read);
  }

  void see(const WorkApproved& approved, const Record& record) {
    if (!may_be_in(approved.commit)) return;
    found.approver = record.author;
    found.approved_at = record.time;
    found.approved_commit = approved.commit;
    found.is_override = approved.is_override;
  }

  /// It stands for all the steps, so the executor's last run answers for it.
  void see(const WorkSquashed& squashed, const Record& /*record*/) {
    if (is_made) return;
    if (last_maker) name_run(*last_maker);
    is_made = holds(squashed.commit);
  }

  void see(const WorkDelivered& delivered, const Record& /*record*/) {
    if (holds(delivered.landed)) found.landed = delivered.landed;
  }
};

}  // namespace

Result<Disc> disc_of(const store::Log& log, RunId run, Seq until, const BlobReader& read) {
  const auto start = GRID_TRY(log.find_run(run));
  if (!start || start->seq > until) {
    return bad_input("unknown_run", fmt::format("there is no run {}", run),
                     "see the runs with `gridctl log --type run.started`");
  }
  const auto& started = start->event.get<RunStarted>();
  Disc disc{.run = run,
            .card = start->card,
            .role = started.role,
            .account = started.account,
            .model = started.model,
            .effort = started.effort,
            .reason = started.reason,
            .conversation = started.conversation,
            .started = start->time};
  GRID_TRY(log.scan_card(start->card, start->seq, [&](const Record& record) {
    if (record.seq > until || record.event.is<RunStarted>()) return false;
    if (const auto* launched = record.event.as<RunLaunched>()) disc.prompt = read(launched->prompt);
    if (const auto* saved = record.event.as<WorkSaved>()) disc.commits.push_back(saved->commit);
    if (const auto* ended = record.event.as<RunEnded>()) {
      add_ending(disc, *ended, record.time, read);
      until = record.batch_last;
    }
    return true;
  }));
  return disc;
}

Result<Attribution> attribute(const store::Log& log, CardId card, Attribution commit,
                              const Holds& holds, const BlobReader& read) {
  commit.card = card;
  Tracer tracer{commit, holds, read};
  GRID_TRY(log.scan_card(card, 0, [&](const Record& record) {
    tracer.take(record);
    return commit.landed.empty();
  }));
  return commit;
}

}  // namespace grid::replay
