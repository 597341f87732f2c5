#include <nlohmann/json.hpp>

#include "events/schema/rpc.codec.hpp"
#include "events/sentences/sentence.hpp"
#include "events/support/json.hpp"
#include "tests/support/check.hpp"

namespace grid::test {
namespace {

Record a_move() {
  const Note why{.quote = Blob{.id = "hash", .size = 4}};
  return {.seq = 57,
          .time = Time{Duration{1798209000120}},
          .card = 12,
          .author = {.kind = AuthorKind::person, .name = "me"},
          .event = CardMoved{.from = Stage::prepare, .to = Stage::doing, .reason = why},
          .command = Command{.action = MoveCard{.shell = {.auto_approve = false}}}};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(schema)

BOOST_AUTO_TEST_CASE(a_value_comes_back_as_it_was_also_from_misaligned_bytes) {
  const std::string shifted = "x" + encode(a_move());
  BOOST_TEST((decode<Record>(std::string_view(shifted).substr(1)) == a_move()));
}

BOOST_AUTO_TEST_CASE(empty_text_differs_from_unset) {
  const auto back = decode<InitRequest>(encode(InitRequest{.test_command = ""}));
  BOOST_TEST(back.test_command.has_value());
  BOOST_TEST(!back.setup_command.has_value());
}

BOOST_AUTO_TEST_CASE(a_value_of_a_later_version_is_not_misread) {
  const std::string later = encode(CardMoved{.to = static_cast<Stage>(99)});
  BOOST_CHECK_THROW(decode<CardMoved>(later), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(an_event_renders_with_its_quotation) {
  const auto event =
      nlohmann::json::parse(to_json(a_move(), [](const Blob&) { return "\"é\"\x1B\xFF"; }));
  BOOST_TEST(event["seq"] == 57);
  BOOST_TEST(event["time"] == "2026-12-25T14:30:00.120Z");
  BOOST_TEST(event["type"] == "card.moved");
  BOOST_TEST(event["actor"]["kind"] == "person");
  BOOST_TEST(event["data"]["to"] == "doing");
  BOOST_TEST(event["data"]["reason"] == "\"é\"\x1B�");
}

BOOST_AUTO_TEST_CASE(the_page_gets_each_events_sentence_with_times_in_utc) {
  const LogPage page{.records = {a_move(), {.event = RunQuiet{.since = a_move().time}}},
                     .quotations = {{"hash", "<b>\""}}};
  const auto events = nlohmann::json::parse(to_json(page, sentence_json));
  BOOST_TEST(
      events[0]["sentence"].dump() ==
      R"({"detail":"<b>\"","is_news":true,"points":[],"text":"Moved from Prepare to Doing"})");
  BOOST_TEST(has(events[1]["sentence"].dump(), "quiet since 2026-12-25T14:30:00.120Z"));
  BOOST_TEST(!has(to_json(page), "sentence"));
}

BOOST_AUTO_TEST_CASE(an_unknown_cost_is_null_and_never_zero) {
  BOOST_TEST(nlohmann::json::parse(to_json(CardView{}))["cost_usd"].is_null());
  BOOST_TEST(nlohmann::json::parse(to_json(CardView{.cost_usd = {{420'000}}}))["cost_usd"] == 0.42);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
