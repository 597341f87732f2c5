#include "replay/snapshot_codec.hpp"

#include <bit>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <cstring>
#include <sstream>

#include "replay/bytes_archive.hpp"

/// A structured binding must name every field, so a list that forgets one does not compile.
#define GRID_FIELDS(Type, ...)                   \
  template <class Archive>                       \
  void serialize(Archive& stream, Type& value) { \
    auto& [__VA_ARGS__] = value;                 \
    stream(__VA_ARGS__);                         \
  }

namespace grid {

template <class Archive, class T>
void save(Archive& archive, const Box<T>& box) {
  archive(box.has_value());
  if (box) archive(*box);
}

template <class Archive, class T>
void load(Archive& archive, Box<T>& box) {
  bool has_value = false;
  archive(has_value);
  if (has_value) archive(box.emplace());
}

}  // namespace grid

namespace grid::rules {

template <class Archive, class T>
void save(Archive& archive, const Shared<T>& shared) {
  archive(shared.get() != nullptr);
  if (shared.get() != nullptr) archive(*shared);
}

template <class Archive, class T>
void load(Archive& archive, Shared<T>& shared) {
  bool has_value = false;
  archive(has_value);
  if (has_value) archive(shared.edit());
}

GRID_FIELDS(Underway<RunStarted>, intent, since, seq)
GRID_FIELDS(Underway<StepStarted>, intent, since, seq)
GRID_FIELDS(Operation, intent, since, seq)
GRID_FIELDS(Conversation, id, account, session, tokens, cost)
GRID_FIELDS(Feedback, given, heard)
GRID_FIELDS(RoleState, conversation, feedback, repairs, compress)
GRID_FIELDS(Groundwork, scouted, scout_report, directive, hypotheses, open_hypotheses, diagnosed)
GRID_FIELDS(Waves, released, escalated, finished, finished_unseen, gaps, gap_rounds)
GRID_FIELDS(RunHistory, failure_signature, crashed, raised, budget_marks, refusals, lessons,
            questions, summarizing, summary, context)
GRID_FIELDS(Inspection, ended, was_served, ux, refinement)
GRID_FIELDS(Contest, attempts, compared, chosen, awaits_commit)
GRID_FIELDS(Rounds, count, is_under_way, offered, open, heard, tried)
GRID_FIELDS(Progress, clock, renewed, started, closed_from, is_queued, was_retried, groundwork,
            plan, planned, approved_plan, tasks_accepted, waves, contest, reported, last_report,
            no_change, excuses, base_merge, messages, messages_left, messages_heard,
            waived_blockers, withholds_repairs, waives_commands, commit_message, verification,
            checked, review, decided, approval, accepted_gaps, accepts_red_base, declined, was_done,
            squashed, merge_retries, conflict, conflicts, suite_time, delivered, landed,
            awaits_forge, rounds, instructions_followed, deployed, verdict, judged, failed_verdicts,
            inspection, roles, history, retries, retry_at, automatic_decisions)
GRID_FIELDS(Tree, place, tip, ready, throwaway, bases, stacked_on, was_moved, had_conflicts)
GRID_FIELDS(EndedRun, seq, took, usage)
GRID_FIELDS(Firings, armed, runs, queued, causes, count, last)
GRID_FIELDS(Card, id, version, last_seq, filed_at, project, title, slug, stem, type, difficulty,
            difficulty_is_suggested, options, author, mission, goal, errand, is_autonomous,
            was_promoted, source, origin, is_idea, deletion, text, file_seq, last_save, attachments,
            parent, is_planned, files, subcards, attempts, project_branches, attempt_of, blocked_by,
            follows, reverts, schedule, firings, run_of, depth, cause, stage, resolution, when_done,
            config, progress, notes, tree, cleanup, kept_branch, last_tip, cleanup_problem,
            pull_request, issue, issue_status, server_url, run, step, stopping, stop_at, checkpoint,
            checkpoint_seq, checkpoint_at, closed_at, runs, steps, checkpoints, commits, run_time,
            cost, cost_is_partial, ended_runs)
GRID_FIELDS(ProjectEntry, id, name, root, first_commit, is_removed)
GRID_FIELDS(Pause, account, from, until)
GRID_FIELDS(Learning, id, project, lesson, card, evidence, last_used, is_forgotten)
GRID_FIELDS(Workspace, version, settings, listing, projects, paused_until, paused_models, pauses,
            operations, last_digests)
GRID_FIELDS(Ledger, version, slots_taken, awaiting_review, last_run, day, runs_that_day,
            spent_that_day, checkouts, background, conflicting, month, spent)
GRID_FIELDS(Project, version, settings, listing, path, trusted, triggers)
GRID_FIELDS(Run, version, card, project, cap, launched, session, last_activity, last_beat, quiet)
GRID_FIELDS(Globals, seq, time, workspace, ledger, projects, runs, last_card, learnings)
GRID_FIELDS(CardRange, first, last)

}  // namespace grid::rules

namespace grid::replay {

GRID_FIELDS(SnapshotHead, globals, archived)

namespace {

void put_number(std::string& bytes, std::uint64_t number) {
  bytes.append(std::bit_cast<std::array<char, sizeof number>>(number).data(), sizeof number);
}

std::uint64_t take_number(std::string_view& bytes) {
  std::uint64_t number = 0;
  std::memcpy(&number, take(bytes, sizeof number).data(), sizeof number);
  return number;
}

template <class State>
std::string to_bytes(const State& state) {
  std::ostringstream out;
  cereal::BinaryOutputArchive{out}(state);
  return std::move(out).str();
}

template <class State>
State from_bytes(std::string_view bytes) {
  State state;
  BytesArchive{bytes}(state);
  return state;
}

}  // namespace

std::string freeze(const SnapshotHead& head) {
  return to_bytes(head);
}

std::string freeze(const rules::Card& card) {
  return to_bytes(card);
}

std::string freeze(const rules::Label& label) {
  const auto& [id, project, parent, last_seq, is_deleted, slug, stem, mission, source] = label;
  std::string bytes;
  for (const std::uint64_t number : {id, project, parent, last_seq}) put_number(bytes, number);
  put_number(bytes, is_deleted ? 1 : 0);
  for (const std::string_view text : {slug, stem, mission, source}) {
    put_number(bytes, text.size());
    bytes += text;
  }
  return bytes;
}

// A label is read without a stream or a copy, since all of them are read at a time.
rules::Label thaw_label(std::string_view bytes) {
  rules::Label label;
  auto& [id, project, parent, last_seq, is_deleted, slug, stem, mission, source] = label;
  for (auto* number : {&id, &project, &parent, &last_seq}) *number = take_number(bytes);
  is_deleted = take_number(bytes) != 0;
  for (auto* text : {&slug, &stem, &mission, &source}) *text = take(bytes, take_number(bytes));
  return label;
}

SnapshotHead thaw_head(std::string_view bytes) {
  return from_bytes<SnapshotHead>(bytes);
}

rules::Card thaw_card(std::string_view bytes) {
  return from_bytes<rules::Card>(bytes);
}

}  // namespace grid::replay
