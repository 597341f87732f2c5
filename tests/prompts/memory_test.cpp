#include <fmt/core.h>

#include "effects/memory/lesson.hpp"
#include "effects/runs/report_facts.hpp"
#include "events/support/text.hpp"
#include "tests/prompts/briefed.hpp"

namespace grid::test {
namespace {

using enum LearningGroup;
constexpr auto day = 24h;

struct Taught {
  rules::Learning& teach(const std::string& text, const std::string& tags = "",
                         LearningGroup group = codebase_patterns) {
    commons.learnings.push_back({.id = commons.learnings.size() + 1,
                                 .project = 1,
                                 .lesson = {group, said(text), said(tags)},
                                 .evidence = 1,
                                 .last_used = noon - 30 * day});
    return commons.learnings.back();
  }

  std::vector<Recalled> about(const std::string& goal) {
    return recall.for_planner(rules::World(commons), {1, goal, noon}, read);
  }

  /// Of the last that was taught, in tenths.
  long score(const std::string& goal) {
    for (const Recalled& one : about(goal)) {
      if (one.id == commons.learnings.size()) return std::lround(one.relevance * 10);
    }
    return 0;
  }

  rules::Globals commons;
  Recall recall;
  std::size_t reads = 0;
  BlobReader read = [this](const Blob& text) {
    ++reads;
    return text.id;
  };
};

struct Reporting : Briefed {
  ReadReport report(Role role, const std::string& prose, const std::string& block = "") {
    return read_report(prose + markdown::fenced(block, "grid"), card, role, blobs);
  }

  std::string written_by(Role role) {
    const std::string prose =
        "## Directive\nd\n## Plan\np\n## Tasks\n- [ ] t\n## Review\nr\n## Gap plan\ng\n";
    const ReadReport read = report(role, prose);
    std::vector<std::string> headings;
    for (const auto& part : std::get<AddSections>(read.edit.value()).parts) {
      headings.push_back(part.heading);
    }
    return join(headings, ", ");
  }

  Blobs blobs;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(learnings, Taught)

BOOST_AUTO_TEST_CASE(relevance_adds_up_tags_keywords_evidence_and_recency) {
  const std::string goal = "Paginate the orders API endpoint by cursor, with a rate limit";
  teach("Kerberos tickets expire");
  BOOST_TEST(score(goal) == 0);
  teach("Endpoints return JSON");
  BOOST_TEST(score(goal) == 1);
  teach("The orders API endpoint has a cursor");
  BOOST_TEST(score(goal) == 3);  // Four keywords, of which three count.
  teach("Validate early", "api rate-limit speed-limit");
  BOOST_TEST(score(goal) == 6);
  for (const auto& [evidence, tenths] : {std::pair{2U, 0}, {3U, 1}, {4U, 1}, {5U, 2}}) {
    teach("Validate early").evidence = evidence;
    BOOST_TEST(score(goal) == tenths);
  }
  teach("Validate early").last_used = noon - 7 * day - 23h;
  BOOST_TEST(score(goal) == 1);
  teach("Validate early").last_used = noon - 8 * day;
  BOOST_TEST(score(goal) == 0);
  teach("The orders API endpoint", "api orders cursor").evidence = 9;
  BOOST_TEST(score(goal) == 10);
}

BOOST_AUTO_TEST_CASE(a_planner_gets_ten_of_each_group_and_every_preference) {
  for (int i = 0; i < 12; ++i) {
    teach("An endpoint", i == 0 ? "api" : "");
    teach("An endpoint", "", failure_patterns);
    teach("Tabs", "", user_preferences);
  }
  teach("An endpoint", "api", tech_context).is_forgotten = true;
  teach("An endpoint", "api", tech_context).project = 2;
  teach("An endpoint", "api", tech_context).lesson.text.quote->id = "[erased]";

  const std::vector<Recalled> chosen = about("an API endpoint");

  std::map<LearningGroup, int> counts;
  for (const Recalled& one : chosen) ++counts[one.group];
  const std::map<LearningGroup, int> wanted{
      {codebase_patterns, 10}, {failure_patterns, 10}, {user_preferences, 12}};
  BOOST_TEST((counts == wanted));
  BOOST_TEST(chosen.at(12).id == 1U);
}

BOOST_AUTO_TEST_CASE(they_stay_within_their_budget_and_only_the_chosen_are_read_again) {
  for (int i = 0; i < 100; ++i) teach(std::string(976, 'a'), "", user_preferences);
  BOOST_TEST(about("anything").size() == 40U);
  reads = 0;
  about("anything else");
  BOOST_TEST(reads == 40U);
}

BOOST_AUTO_TEST_CASE(an_executor_gets_only_those_about_its_files) {
  for (const char* file : {"cart.py", "src", "tests/cart.py", "sr"})
    teach(file).lesson.files = {file};
  teach("Tabs in the cart", "cart", user_preferences);
  std::vector<std::string> texts;
  for (const Recalled& one :
       recall.for_executor(rules::World(commons), {1, "Rework", noon}, {"src/cart.py"}, read)) {
    texts.push_back(one.text);
  }
  BOOST_TEST(join(texts, " ") == "src cart.py");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(report_facts, Reporting)

BOOST_AUTO_TEST_CASE(each_role_writes_only_its_own_sections) {
  BOOST_TEST(written_by(Role::scout) == "");
  BOOST_TEST(written_by(Role::summarizer) == "");
  BOOST_TEST(written_by(Role::debugger) == "");
  BOOST_TEST(written_by(Role::upscaler) == "Directive");
  BOOST_TEST(written_by(Role::planner) == "Plan, Tasks, Review, Gap plan");
  BOOST_TEST(written_by(Role::integrator) == "Gap plan, Review");
  BOOST_TEST(written_by(Role::persona) == "Findings");
  BOOST_TEST(written_by(Role::synthesizer) == "Plan, Findings");
  card.progress.waves.gaps.emplace();
  BOOST_TEST(written_by(Role::planner) == "Gap plan");
}

BOOST_AUTO_TEST_CASE(a_repeated_lesson_counts_once_and_names_its_files) {
  const auto lessons =
      report(
          Role::executor, "",
          "lessons_learned: {gotchas: ['Cents in src/cart.py.', 'cents, in SRC/cart.py', Other]}")
          .facts.lesson_list;
  BOOST_TEST(lessons.size() == 2U);
  BOOST_TEST(lessons.at(0).files.at(0) == "src/cart.py");
  BOOST_TEST(lessons.at(0).fingerprint == fingerprint_of("cents in src/cart.py"));
}

BOOST_AUTO_TEST_CASE(the_note_of_a_lesson_has_only_its_words) {
  const auto facts = report(Role::executor, "", "lessons_learned: {gotchas: [Cents]}").facts;
  BOOST_TEST(facts.lessons->quote->size == std::string_view("Cents").size());
}

BOOST_AUTO_TEST_CASE(subcards_are_measured_and_searched_for_hazards) {
  card.config.edit().role = TypeRole::master;
  const ReportFacts facts = report(Role::planner, "", R"(destructive: false
subcards:
  - title: Clean up
    files: [a, b]
    tasks: [{title: One, files: [b, c, d, d]}, {title: Drop the users table, files: [e]}])")
                                .facts;
  BOOST_TEST(join(facts.subcards.at(0).files, "") == "abcde");
  BOOST_TEST(facts.subcards.at(0).widest_task == 3U);
  BOOST_TEST(facts.hazard == Hazard::destroys_data);
  BOOST_TEST(report(Role::planner, "## Tasks\n- [ ] Add a cart\n").facts.hazard == Hazard::none);
}

BOOST_AUTO_TEST_CASE(the_first_ten_critical_findings_of_a_synthesizer_become_subcards) {
  card.config.edit().role = TypeRole::master;
  std::string block = "findings:\n  - {severity: major, title: Later}\n";
  for (int i = 0; i < 12; ++i)
    block += fmt::format("  - {{severity: critical, title: No {}}}\n", i);
  const ReportFacts facts = report(Role::synthesizer, "", block).facts;
  BOOST_TEST(facts.findings.size() == 13U);
  BOOST_TEST(facts.subcards.size() == 10U);
  BOOST_TEST(facts.subcards.at(0).title == "Fix: No 0");
  BOOST_TEST(facts.subcards.at(0).text.outline.tasks.size() == 1U);
  BOOST_TEST(report(Role::persona, "", block).facts.subcards.empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
