#pragma once
// An agent's final message: "##" sections, and at most one fenced `grid` block of YAML or JSON.

#include "effects/cards/markdown.hpp"
#include "events/schema/work.hpp"

namespace grid {

struct PlannedTask {
  std::string title;
  std::vector<std::string> files;
  std::string verify;  // For `sh -c`.
  std::string done;
  std::optional<CheckpointKind> checkpoint;  // decision, human_verify or human_action.
};

struct Artifact {
  std::string path;  // Relative, and inside the repository.
  std::uint32_t min_lines = 0;
  std::vector<std::string> exports;
};

struct KeyLink {
  std::string from;
  std::string to;
  std::string pattern;  // A valid RE2 pattern, or empty.
};

/// What a planner commits the work to.
struct Plan {
  std::vector<std::string> files;
  std::vector<PlannedTask> tasks;
  std::vector<std::string> truths;
  std::vector<Artifact> artifacts;
  std::vector<KeyLink> key_links;
  /// The base's tests whose expectations may change: a file, a folder, `file::test` or a test's
  /// name.
  std::vector<std::string> changes_tests;
};

/// Those of the plan and of its tasks, each once.
std::vector<std::string> files_of(const Plan& plan);

struct Asked {
  CheckpointKind kind = CheckpointKind::decision;  // Or human_verify, or human_action.
  DecisionClass decision_class = DecisionClass::architectural;
  std::string question;
  std::vector<std::string> options;
  std::string fallback;  // Its `default`, or else its first option.
};

struct ReportedFinding {
  Severity severity = Severity::major;
  std::string title;
  std::string file;
  std::uint32_t line = 0;
  std::string detail;  // Its requirement, evidence, impact and fix, each on a new line.
  std::string fix;
  bool is_complete = false;  // It has all four.
};

struct ReportedExcuse {
  GapName gap;
  std::string reason;
};

struct ReportedLesson {
  LearningGroup group = LearningGroup::codebase_patterns;
  std::string text;
  std::vector<std::string> tags;
  std::vector<std::string> files;
};

struct ReportedHypothesis {
  std::string claim;
  std::string test;
  std::string evidence;
  Outlook result = Outlook::inconclusive;
};

struct ReportedSubcard {
  std::string title;
  std::string body;  // With its tasks.
  std::string type;  // In lower case.
  std::optional<Difficulty> difficulty;
  std::vector<std::uint32_t> blocked_by;  // Earlier places in the same list.
  Plan plan;
  std::string report;  // From which `parse_report` reads that plan again.
  std::string project;
};

struct Report {
  /// Without the block. If only the block lists tasks, a "## Tasks" section is made from them.
  std::vector<markdown::Part> sections;
  std::string prose;  // The same, with what stands before the first of them.
  std::string type;   // In lower case.
  std::optional<Difficulty> difficulty;
  Plan plan;
  std::optional<Asked> ask;
  Verdict verdict = Verdict::none;
  std::string commit_message;
  std::string no_change;
  std::string escalate;
  std::string failure;  // These two are rendered as Markdown lists, for later prompts.
  std::string lessons;
  std::optional<Money> cost;
  std::vector<ReportedFinding> findings;
  std::vector<ReportedSubcard> subcards;
  std::vector<ReportedLesson> lesson_list;  // The first fifty of `lessons`.
  Hazard hazard = Hazard::none;             // What `destructive` owns up to.
  std::optional<std::uint32_t> score;       // Unset unless it is a number from 0 to 100.
  std::optional<ReportedHypothesis> hypothesis;
  std::vector<ReportedExcuse> excuses;
  std::vector<GapName> accepted;
  CardId choice = 0;                  // Among attempts.
  std::vector<std::string> personas;  // Each once, and short enough for a title.
};

/// The error's message goes back to the agent: it names the key or line, and what is wanted there.
/// Keys that this version has no use for are passed over. Enforces the limits on the block.
Result<Report> parse_report(std::string_view text);

/// A subcard of one task, which holds all that is known of the finding.
ReportedSubcard fix_for(const ReportedFinding& finding);

}  // namespace grid
