#include "effects/cards/report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/cards/blocks.hpp"
#include "effects/cards/excuses.hpp"
#include "effects/cards/findings.hpp"
#include "effects/cards/lessons.hpp"
#include "effects/cards/plan.hpp"
#include "effects/cards/subcards.hpp"
#include "effects/pattern.hpp"
#include "events/money.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using data::Field;
using data::malformed;
using data::Value;
using markdown::Fence;

/// Drops what cannot matter, since a command agent may print any amount before its report.
std::string_view without_preamble(std::string_view text) {
  if (text.size() <= limits::text_bytes) return text;
  const std::size_t first =
      std::min({text.find("##"), text.find("```"), text.find("~~~"), text.size()});
  return text.substr(text.rfind('\n', first) + 1);
}

bool is_tagged_grid(const Fence& fence) {
  static const RE2 tag(R"((?i)(?:(?:ya?ml|json)[ :]+)?grid(?:[ :].*|[-+.](?:ya?ml|json))?)");
  return full_match(fence.info, tag);
}

/// A block that was meant to count and does not would leave the work with no checks.
Result<> refuse_lost_block(std::string_view text, const std::vector<Fence>& fences) {
  static const RE2 opening(R"((?im)^ {0,3}(`{3,}|~{3,}) *grid\s*$)");
  static const RE2 checks(
      R"((?m)^\{?\s*"?(must_haves|findings|subcards|changes_tests|excuses)["]?\s*:)");
  static const RE2 in_last_item(R"((?i)\n[ \t]+(?:```|~~~) *grid\s*\n(?:[ \t].*\n|\r?\n)*.*\s*$)");
  const std::size_t after_fences = fences.empty() ? 0 : fences.back().end;
  if (partial_match(text.substr(after_fences), in_last_item)) {
    return malformed("the grid block is indented; start its fences at the left margin");
  }
  for (const Fence& fence : fences) {
    std::string marker;
    if (!partial_match(fence.content, opening, &marker)) continue;
    if (fence.closed && !marker.starts_with(fence.marker)) continue;  // An example.
    return malformed(fmt::format("the code fence {}{} is not closed before the grid block",
                                 shorten(fence.marker, 20), shorten(one_line(fence.info), 20)));
  }
  std::string key;
  if (!fences.empty() && trim(text.substr(after_fences)).empty() &&
      partial_match(fences.back().content, checks, &key) &&
      !partial_match(fences.back().content, opening)) {
    return malformed(
        fmt::format("the block with {} is not tagged grid; open it with ```grid", key));
  }
  return {};
}

Result<std::optional<Fence>> find_block(std::string_view text) {
  const std::vector<Fence> fences = markdown::blocks_of(text).fences;
  const auto block = std::find_if(fences.rbegin(), fences.rend(), is_tagged_grid);
  if (block == fences.rend()) {
    GRID_TRY(refuse_lost_block(text, fences));
    return std::nullopt;
  }
  if (!block->closed) {
    return malformed(fmt::format("the grid block is never closed; end it with a line of just {}",
                                 shorten(block->marker, 20)));
  }
  return *block;
}

Result<Verdict> read_verdict(const Field& field) {
  if (field.empty()) return Verdict::none;
  const std::string word = normal_name(field.value().text);
  if (word == "passed") return Verdict::pass;
  if (word == "failed") return Verdict::fail;
  return GRID_TRY(field.choice({"pass", "fail"})) == 0 ? Verdict::pass : Verdict::fail;
}

Result<std::optional<Asked>> read_ask(const Field& field) {
  if (field.says_no()) return std::nullopt;
  Asked ask;
  ask.question = GRID_TRY(field.is_map() ? field["question"].sentence() : field.text());
  if (ask.question.empty() || field.says_yes()) return field.wrong("needs a question");
  if (!field["kind"].empty()) ask.kind = GRID_TRY(data::read_checkpoint(field["kind"]));
  if (!field["class"].empty()) {
    ask.decision_class = GRID_TRY(field["class"].one_of<DecisionClass>());
  }
  ask.options = GRID_TRY(field["options"].sentences());
  ask.fallback = GRID_TRY(field["default"].sentence());
  if (ask.fallback.empty() && !ask.options.empty()) ask.fallback = ask.options.front();
  return ask;
}

Result<std::string> read_reason(const Field& field) {
  if (field.says_no()) return "";
  if (field.says_yes()) return "no reason was given";
  if (!field["reason"].empty()) return field["reason"].sentence();
  return join(GRID_TRY(field.sentences()), "; ");
}

Result<std::optional<Money>> read_cost(const Field& field) {
  constexpr double most_dollars = 1e9;
  if (field.empty()) return std::nullopt;
  const auto dollars = read_dollars(trim(field.value().text), most_dollars);
  if (!dollars) return field.wrong("must be a finite number of dollars, 0 or more");
  return from_dollars(*dollars);
}

/// Whatever is not a plain no counts, since a hazard that is missed skips the plan gate.
Hazard read_hazard(const Field& field) {
  if (field.says_no()) return Hazard::none;
  const std::vector<Value>& items = field.value().items;
  const std::string words = lower_ascii(items.empty() ? field.value().text : items.front().text);
  if (words.find("history") != std::string::npos) return Hazard::rewrites_history;
  if (words.find("live") != std::string::npos) return Hazard::touches_live_system;
  return Hazard::destroys_data;
}

/// 0 unless it names a card.
CardId read_choice(const Field& field) {
  static const RE2 form(R"((?i)(?:card *)?#?(\d+))");
  CardId card = 0;
  return full_match(trim(field.value().text), form, &card) ? card : 0;
}

std::optional<std::uint32_t> read_score(const Field& field) {
  static const RE2 form(R"((\d{1,3}(?:\.\d+)?) *(?:%|/ *100)?)");
  double score = 0;
  if (!full_match(trim(field.value().text), form, &score) || score > 100) return std::nullopt;
  return static_cast<std::uint32_t>(score);
}

/// Any shape will do: only people and later prompts read it.
std::string as_list(const Value& value, std::size_t depth = 0) {
  std::string label = one_line(value.key);
  std::replace(label.begin(), label.end(), '_', ' ');
  const std::string bullet = std::string(2 * depth, ' ') + "- " + label;
  if (value.empty()) return "";
  if (value.items.empty())
    return bullet + (label.empty() ? "" : ": ") + one_line(value.text) + "\n";
  std::string items;
  for (const Value& item : value.items) items += as_list(item, label.empty() ? depth : depth + 1);
  return label.empty() || items.empty() ? items : bullet + ":\n" + items;
}

std::string read_notes(const Field& field) {
  if (field.says_no()) return "";
  Value unlabelled = field.value();
  unlabelled.key.clear();
  return as_list(unlabelled);
}

std::string read_prose(const Field& field) {
  return field.value().items.empty() ? std::string(trim(field.value().text)) : read_notes(field);
}

/// Unquoted, YAML takes "fix: round prices" for a mapping. No run is spent on a message's shape.
std::string read_commit_message(const Field& field) {
  if (field.says_no()) return "";
  const Value& value = field.value();
  if (value.items.empty()) return std::string(trim(value.text));
  std::vector<std::string> paragraphs;
  for (const Value& part : value.items) {
    const bool is_a_label =
        contains(std::array<std::string_view, 4>{"", "subject", "title", "body"}, part.key);
    paragraphs.push_back((is_a_label ? "" : part.key + ": ") + part.text);
  }
  return std::string(trim(join(paragraphs, "\n\n")));
}

Result<std::optional<ReportedHypothesis>> read_hypothesis(const Field& field) {
  if (!field.is_map() || field.empty()) return std::nullopt;
  ReportedHypothesis hypothesis{.claim = one_line(GRID_TRY(field["claim"].sentence())),
                                .test = read_prose(field["test"]),
                                .evidence = read_prose(field["evidence"])};
  if (hypothesis.claim.empty()) return field.wrong("needs a claim");
  hypothesis.result = GRID_TRY(field["result"].one_of<Outlook>());
  return hypothesis;
}

/// Lenient, since the findings beside them are worth more.
std::vector<std::string> read_personas(const Field& field) {
  std::vector<std::string> personas;
  if (field.says_no()) return personas;
  for (const std::string& said : field.sentences().value_or(std::vector<std::string>{})) {
    std::string persona = shorten(one_line(said), limits::title_characters);
    if (!persona.empty() && !contains(personas, persona)) personas.push_back(std::move(persona));
  }
  return personas;
}

Result<Report> read_block(const Value& root) {
  const bool wrapped = root.items.size() == 1 && root["grid"].kind == Value::Kind::map;
  const Field block(wrapped ? root["grid"] : root);
  if (!block.empty() && !block.is_map()) return block.wrong("must be a mapping of keys to values");
  Report report;
  report.type = lower_ascii(GRID_TRY(block["type"].text()));
  report.difficulty = GRID_TRY(data::read_difficulty(block["difficulty"]));
  report.plan = GRID_TRY(data::read_plan(block));
  report.ask = GRID_TRY(read_ask(block["ask"]));
  report.verdict = GRID_TRY(read_verdict(block["verdict"]));
  report.commit_message = read_commit_message(block["commit_message"]);
  report.no_change = GRID_TRY(read_reason(block["no_change"]));
  report.escalate = GRID_TRY(read_reason(block["escalate"]));
  report.failure = read_notes(block["failure"]);
  const Field lessons = block.any_of({"lessons_learned", "lessons"});
  report.lessons = read_notes(lessons);
  report.lesson_list = data::read_lessons(lessons);
  report.hazard = read_hazard(block["destructive"]);
  report.score = read_score(block["score"]);
  report.choice = read_choice(block["choose"]);
  report.personas = read_personas(block["personas"]);
  report.hypothesis = GRID_TRY(read_hypothesis(block["hypothesis"]));
  report.cost = GRID_TRY(read_cost(block["cost_usd"]));
  GRID_TRY(block.refuse_slips({"findings", "subcards", "destructive", "excuses", "accept"}));
  report.findings = GRID_TRY(data::read_findings(block["findings"]));
  report.subcards = GRID_TRY(data::read_subcards(block["subcards"]));
  // The whole is checked against the base once more, with all that its parts have changed.
  for (const ReportedSubcard& subcard : report.subcards) {
    const std::vector<std::string>& tests = subcard.plan.changes_tests;
    report.plan.changes_tests.insert(report.plan.changes_tests.end(), tests.begin(), tests.end());
  }
  report.excuses = GRID_TRY(data::read_excuses(block["excuses"]));
  report.accepted = GRID_TRY(data::read_accepted(block["accept"]));
  return report;
}

}  // namespace

Result<Report> parse_report(std::string_view text) {
  constexpr std::string_view too_long = "the report is longer than the limit of 1 MiB";
  text = without_preamble(text);
  if (text.size() > 2 * limits::text_bytes) return malformed(std::string(too_long));
  std::string prose = valid_utf8(text);
  Report report;
  if (const std::optional<Fence> block = GRID_TRY(find_block(prose))) {
    report = GRID_TRY(read_block(GRID_TRY(data::parse(block->content))));
    prose.erase(block->begin, block->end - block->begin);
  }
  if (prose.size() > limits::text_bytes) return malformed(std::string(too_long));
  std::erase(prose, '\0');  // A card's text may not hold one.
  report.prose = prose;
  report.sections = markdown::sections_of(data::with_tasks(prose, report.plan.tasks));
  return report;
}

}  // namespace grid
