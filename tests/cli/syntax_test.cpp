#include <cstdlib>
#include <ctime>

#include "cli/syntax/help.hpp"
#include "cli/syntax/moment.hpp"
#include "cli/syntax/parse.hpp"
#include "cli/syntax/values.hpp"
#include "events/support/limits.hpp"
#include "tests/support/check.hpp"
#include "tests/support/scratch.hpp"

namespace grid::test {
namespace {

using namespace cli;
using Words = std::vector<std::string>;

Arguments parsed(const Words& words) {
  return must(parse_command_line(words)).arguments;
}

std::string_view command_of(const Words& words) {
  return must(parse_command_line(words)).command->name;
}

std::string complaint(const Words& words) {
  const Error error = error_of(parse_command_line(words));
  BOOST_TEST(error.kind == ErrorKind::usage);
  return describe(error);
}

/// Splits as a shell would, knowing only double quotes.
Words shell_words(std::string_view line) {
  Words words(1);
  bool is_quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      is_quoted = !is_quoted;
    } else if (letter == ' ' && !is_quoted) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  return words;
}

Result<std::optional<std::string>> body_from(std::string_view bytes) {
  const Scratch scratch;
  write_file(scratch / "body.md", bytes);
  return body_of(parsed({"card", "new", "T", "--body-file", scratch / "body.md"}));
}

std::string time_of(std::string_view typed) {
  using namespace std::chrono;
  const Time noon = sys_days(2026y / December / 25) + 12h;
  return format_time(must(parse_moment(typed, noon)).time);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(syntax)

BOOST_AUTO_TEST_CASE(every_help_page_has_an_example_that_runs_its_command) {
  for (const cli::Command& command : all_commands()) {
    BOOST_TEST(has(must(help_page(command.name, {})), command.example));
    BOOST_TEST(has(must(help_page("", {})), command.name));
    const Words words = shell_words(command.example);
    BOOST_TEST(command_of({words.begin() + 1, words.end()}) == command.name);
  }
}

BOOST_AUTO_TEST_CASE(global_flags_stand_anywhere) {
  for (const Words& words : {Words{"--json", "--project", "card", "card", "show", "7"},
                             Words{"card", "--project=card", "show", "--json", "7"},
                             Words{"card", "show", "7", "--project", "card", "--json"}}) {
    BOOST_TEST(command_of(words) == "card show");
    BOOST_TEST(parsed(words).operands == Words{"7"});
    BOOST_TEST(parsed(words).text("project") == "card");
    BOOST_TEST(parsed(words).is_on("json"));
  }
}

BOOST_AUTO_TEST_CASE(a_group_may_be_a_command_too) {
  BOOST_TEST(command_of({"daemon", "--json", "stop", "-f"}) == "daemon stop");
  BOOST_TEST(command_of({"daemon", "--", "stop"}) == "daemon");
  BOOST_TEST(parsed({"daemon", "add", "status"}).operands == (Words{"add", "status"}));
  BOOST_TEST(has(must(help_page("budget", {})), "budget report"));
}

BOOST_AUTO_TEST_CASE(help_needs_no_operands) {
  BOOST_TEST(command_of({}) == "help");
  BOOST_TEST(parsed({"card", "move", "--help"}).operands == Words{"card move"});
  BOOST_TEST(parsed({"-h", "card"}).operands == Words{"card"});
  BOOST_TEST(has(must(help_page("card", {})), "card tick"));
  BOOST_TEST(has(error_of(help_page("card tik", {})).hint, "tick"));
}

BOOST_AUTO_TEST_CASE(text_arrives_untouched) {
  const std::string body = "a, b\n--json=" + std::string(100'000, 'x');
  BOOST_TEST(parsed({"card", "new", "T", "--body=" + body}).text("body") == body);
  BOOST_TEST(parsed({"card", "new", "one, two"}).operands == Words{"one, two"});
  BOOST_TEST(parsed({"note", "- a list item"}).operands == Words{"- a list item"});
  BOOST_TEST(parsed({"retry", "7", "-m", "--force"}).text("message") == "--force");

  const Words dashed = {"run", "add", "--", "--json"};
  BOOST_TEST(parsed(dashed).operands == (Words{"add", "--json"}));
  BOOST_TEST(!parsed(dashed).is_on("json"));
  BOOST_TEST(!mentions_json(dashed));
}

BOOST_AUTO_TEST_CASE(slips_get_near_spellings) {
  BOOST_TEST(has(complaint({"stauts"}), "did you mean status?"));
  BOOST_TEST(has(complaint({"card", "lst"}), "did you mean list?"));
  BOOST_TEST(has(complaint({"list"}), "card list or branch list or "));
  BOOST_TEST(has(complaint({"run", "x", "--detatch"}), "did you mean --detach?"));
  BOOST_TEST(has(complaint({"status", "-json"}), "did you mean --json?"));
  BOOST_TEST(has(complaint({"--verison"}), "did you mean --version?"));
  BOOST_TEST(
      has(error_of(card_changes_of(parsed({"run", "x", "--difficulty=hrad"}))).hint, "hard"));
}

BOOST_AUTO_TEST_CASE(a_wrong_shape_is_refused) {
  BOOST_TEST(has(complaint({"card"}), "card new"));
  BOOST_TEST(has(complaint({"card", "move", "7"}), "needs STAGE"));
  BOOST_TEST(has(complaint({"card", "new", "Add", "a", "cart"}), "needs quotes"));
  BOOST_TEST(has(complaint({"request-changes", "7"}), "needs -m NOTE"));
  BOOST_TEST(has(complaint({"wait", ""}), "empty REF"));
  BOOST_TEST(has(complaint({"wait", "7", "--timeout"}), "--timeout needs a value"));
  BOOST_TEST(has(complaint({"run", "x", "--base="}), "--base is empty"));
  BOOST_TEST(has(complaint({"status", "--detach"}), "unknown flag"));
  BOOST_TEST(has(complaint({"run", "x", "--detach=maybe"}), "true, false"));
  BOOST_TEST(has(complaint({"run", "a", "caf\xE9"}), "the goal is not valid UTF-8"));
}

BOOST_AUTO_TEST_CASE(card_flags_change_only_what_is_given) {
  BOOST_TEST((must(card_changes_of(parsed({"card", "edit", "7"}))) == CardChanges{}));
  const CardChanges changes = must(card_changes_of(
      parsed({"card", "edit", "--skip-plan-approval", "7", "--skip-human-review=false",
              "--difficulty", "Very Hard", "--pin", "doing=opus:high", "--pin=Verify=:low"})));
  const CardChanges wanted{
      .difficulty = Difficulty::very_hard,
      .skip_plan_approval = true,
      .skip_human_review = false,
      .pins = {{Stage::doing, "opus", Effort::high}, {Stage::verify, "", Effort::low}}};
  BOOST_TEST((changes == wanted));
}

BOOST_AUTO_TEST_CASE(a_pinned_model_may_hold_a_colon) {
  BOOST_TEST((must(parse_pin("doing=llama:8b:")) == Pin{Stage::doing, "llama:8b"}));
  BOOST_TEST((must(parse_pin("doing=llama:8b:max")) == Pin{Stage::doing, "llama:8b", Effort::max}));
  BOOST_TEST(has(error_of(parse_pin("doing=opus:hihg")).hint, "high"));
  BOOST_TEST(error_of(parse_pin("doing")).code == "bad_pin");
}

BOOST_AUTO_TEST_CASE(a_timeout_is_a_number_of_seconds) {
  const auto timeout = [](const char* typed) {
    return timeout_of(parsed({"wait", "7", "--timeout", typed}));
  };
  BOOST_TEST(must(timeout("0.25"))->count() == 250);
  BOOST_TEST(must(timeout("1e300"))->count() > 0);
  for (const char* typed : {"-1", "nan", "inf", "5m"}) BOOST_TEST(!timeout(typed).has_value());
}

BOOST_AUTO_TEST_CASE(a_body_file_is_text_within_the_limit) {
  const std::string mark = "\xEF\xBB\xBF";
  BOOST_TEST(*must(body_from(mark + "# Hi\r\n")) == "# Hi\r\n");
  BOOST_TEST(*must(body_from({"\xFF\xFEh\0i\0", 6})) == "hi");
  BOOST_TEST(has(error_of(body_from({"\0h\0i", 4})).message, "UTF-16"));
  BOOST_TEST(error_of(body_from(mark + std::string(2 * limits::text_bytes, 'a'))).code ==
             "too_long");
  const auto from = [](const char* path) {
    return error_of(body_of(parsed({"card", "new", "T", "--body-file", path})));
  };
  BOOST_TEST(from("/dev/zero").code == "too_long");
  BOOST_TEST(from("/no/such/file").kind == ErrorKind::usage);
}

BOOST_AUTO_TEST_CASE(moments_are_numbers_times_or_distances) {
  ::setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", 1);
  ::tzset();
  BOOST_TEST(must(parse_moment("57", {})).seq.value_or(0) == 57U);
  BOOST_TEST(time_of("2026-12-25T14:30:00.12Z") == "2026-12-25T14:30:00.120Z");
  BOOST_TEST(time_of("2026-12-25T14:30:00-05:30") == "2026-12-25T20:00:00.000Z");
  BOOST_TEST(time_of("2026-12-25") == "2026-12-24T23:00:00.000Z");
  BOOST_TEST(time_of("2026-07-01 14:30") == "2026-07-01T12:30:00.000Z");
  BOOST_TEST(time_of("2h ago") == "2026-12-25T10:00:00.000Z");
  BOOST_TEST(time_of("1 day 30 Minutes ago") == "2026-12-24T11:30:00.000Z");
  BOOST_TEST(time_of("999999999 weeks ago") == "1970-01-01T00:00:00.000Z");
  for (const char* typed : {"2026-02-30", "2026-12-25 25:00", "2026-12-25T10:00+", "ago", "5 ms",
                            "2 ago", "-3", "soon"}) {
    BOOST_TEST(!parse_moment(typed, {}).has_value(), typed);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
