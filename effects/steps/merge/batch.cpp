#include "effects/steps/merge/batch.hpp"

#include <fmt/core.h>

#include <deque>

#include "effects/git/inspect.hpp"
#include "effects/steps/merge/merging.hpp"
#include "effects/steps/worktree.hpp"
#include "rules/stages/merge_queue.hpp"

namespace grid {
namespace {

/// Stopping one card ends the tests of all, since they hold its work.
struct Member {
  Member(QueuedMerge queued, const std::stop_source& of_batch)
      : step(std::move(queued.context), of_batch.get_token()),
        stop(std::move(queued.stop)),
        stopper(stop, [of_batch = of_batch]() mutable { of_batch.request_stop(); }) {}

  /// Where the last commit of its landing is noted beforehand.
  fs::path tested_note() const { return step.folder() / "tested"; }

  void work(const std::function<Result<>()>& some) { done = work_on_step(step, some); }
  bool is_stuck() const { return !done || step.facts.obstacle; }

  StepContext step;
  std::stop_token stop;
  std::stop_callback<std::function<void()>> stopper;
  git::Candidate candidate;
  bool is_stacked = false;  // On other cards' candidates.
  Result<> done;
};

void requeue(Member& member) {
  member.done = {};
  member.step.report(Obstacle::requeued, {"The work that it was merged on has not landed."});
}

/// An earlier daemon may have left the tests of its candidate running.
Result<> give_candidate_up(Member& member) {
  StepContext& step = member.step;
  for (const fs::path& folder : paths_in(step.folder())) {
    const JobHandle job = step.workspace().job_at(folder, step.token());
    if (!is_folder(folder) || !job->was_started()) continue;
    job->stop();
    job->wait();
  }
  GRID_TRY(test_merge(step, member.candidate, TrialRunner::Mode::recall));
  requeue(member);
  return {};
}

Result<> recall_landing(Member& member) {
  const std::string tested = read_file(member.tested_note()).value_or(member.candidate.commit);
  if (tested == member.candidate.commit)
    GRID_TRY(test_merge(member.step, member.candidate, TrialRunner::Mode::recall));
  GRID_TRY(land_merge(member.step, {member.candidate.base, tested}));
  return report_landing(member.step, member.candidate, tested);
}

/// Whether what its candidate was made on is there to land on.
Result<bool> has_its_footing(const Member& member) {
  return !member.is_stacked || GRID_TRY(is_on_target(member.step, member.candidate.base));
}

class Batch {
 public:
  explicit Batch(std::vector<QueuedMerge> merges) {
    for (QueuedMerge& queued : merges) members_.emplace_back(std::move(queued), stop_);
  }

  std::vector<Proposal> merge() {
    for (Member& member : members_) member.work([&] { return line_up(member); });
    land_row();
    for (Member* member : conflicting_) member->work([&] { return settle_conflict(*member); });
    std::vector<Proposal> proposals;
    for (Member& member : members_) {
      const bool was_cut_short = !member.done && member.done.error().code == "cancelled";
      if (was_cut_short && !member.stop.stop_requested()) requeue(member);
      proposals.push_back(conclude_step(member.step, member.done));
    }
    return proposals;
  }

 private:
  Result<> line_up(Member& member) {
    StepContext& step = member.step;
    GRID_TRY(begin_step(step));
    const std::string onto = row_.empty() ? "" : row_.back()->candidate.commit;
    const std::string first_onto = GRID_TRY(step.once("stacked-on", [&] { return onto; }));
    member.is_stacked = !first_onto.empty();
    const std::optional<git::Candidate> made = GRID_TRY(make_merge(step, first_onto));
    if (!made) return {};
    member.candidate = *made;
    if (made->commit.empty()) {
      conflicting_.push_back(&member);
      return {};
    }
    if (GRID_TRY(is_on_target(step, made->commit))) return recall_landing(member);
    const bool fits =
        row_.empty() ? GRID_TRY(has_its_footing(member))
                     : made->base == onto && GRID_TRY(git::holds(step.repo(), made->commit, onto));
    if (!fits) return give_candidate_up(member);
    row_.push_back(&member);
    return {};
  }

  void land_row() {
    const std::vector<Waits::Noted> waiting = note_company();
    rules::Bisection search(row_.size());
    for (std::size_t count = search.next(); count != 0; count = search.next()) {
      const std::size_t stuck = try_landing(search.landed(), count);
      if (stuck == count) {
        search.land(count);
      } else if (concerns_all(*row_[stuck])) {
        return share_outcome(*row_[stuck], search.landed());
      } else {
        search.fail(stuck + 1);
      }
    }
    for (std::size_t at = search.landed() + 1; at < row_.size(); ++at) requeue(*row_[at]);
  }

  /// Tests and lands those from `first` to before `end`. Returns the one that is stuck, or `end`.
  std::size_t try_landing(std::size_t first, std::size_t end) {
    Member& last = *row_[end - 1];
    const git::Candidate whole{row_[first]->candidate.base, last.candidate.commit};
    last.work(
        [&] { return test_merge(last.step, whole, TrialRunner::Mode::run).map([](bool) {}); });
    if (last.is_stuck()) return end - 1;
    for (std::size_t at = first; at < end; ++at) {
      row_[at]->work([&] { return prepare_to_land(*row_[at], whole.commit); });
      if (row_[at]->is_stuck()) return at;
    }
    last.work([&] { return land_merge(last.step, whole).map([](bool) {}); });
    if (last.is_stuck()) return end - 1;
    for (std::size_t at = first; at < end; ++at) {
      Member& member = *row_[at];
      member.work([&] { return report_landing(member.step, member.candidate, whole.commit); });
    }
    return end;
  }

  Result<> prepare_to_land(Member& member, const std::string& tested) const {
    if (GRID_TRY(branch_has_moved(member.step))) return {};
    if (stop_.stop_requested()) return failed("cancelled", "");
    return replace_file(member.tested_note(), tested, Durability::synced);
  }

  /// Fewer cards would fare no better.
  static bool concerns_all(const Member& member) {
    return member.done ? member.step.facts.obstacle == Obstacle::base_moved
                       : member.done.error().code == "cancelled";
  }

  void share_outcome(const Member& source, std::size_t first) {
    for (std::size_t at = first; at < row_.size(); ++at) {
      if (row_[at] == &source) continue;
      row_[at]->done = source.done;
      if (source.done) row_[at]->step.report(Obstacle::base_moved, {source.step.facts.detail.text});
    }
  }

  /// A conflict with work that has not landed is none.
  static Result<> settle_conflict(Member& member) {
    if (GRID_TRY(has_its_footing(member))) {
      report_conflict(member.step, member.candidate);
    } else {
      requeue(member);
    }
    return {};
  }

  std::vector<Waits::Noted> note_company() const {
    std::vector<Waits::Noted> notes;
    if (row_.size() < 2) return notes;
    for (const Member* member : row_)
      notes.push_back(
          member->step.note_wait({fmt::format("merging in a batch of {}", row_.size())}));
    return notes;
  }

  std::stop_source stop_;
  std::deque<Member> members_;
  std::vector<Member*> row_;
  std::vector<Member*> conflicting_;
};

}  // namespace

std::vector<Proposal> merge_batch(std::vector<QueuedMerge> merges) {
  return Batch(std::move(merges)).merge();
}

}  // namespace grid
