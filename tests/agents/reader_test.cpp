#include <fmt/core.h>

#include <ctime>

#include "effects/agents/codex_errors.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "tests/support/check.hpp"

namespace grid::test {
namespace {

using How = JobExit::How;

class Stream {
 public:
  explicit Stream(AccountKind kind, const std::string& resumes = "", const Tokens& earlier = {})
      : reader_(AgentReader::make(kind, {.resumes = resumes, .worktree = "/tree"}, earlier)) {}

  /// In small pieces, as a pipe may deliver it.
  Stream& say(const std::string& line, Channel channel = Channel::out) {
    const std::string bytes = line + "\n";
    for (std::size_t at = 0; at < bytes.size(); at += 7) {
      for (const auto& told : reader_->feed(channel, bytes.substr(at, 7))) feed += told + "|";
    }
    return *this;
  }

  AgentResult end(int status = 0, How how = How::exited) {
    return reader_->finish({.how = how, .status = status});
  }

  AgentReader* operator->() { return reader_.get(); }

  std::string feed;

 private:
  std::unique_ptr<AgentReader> reader_;
};

Stream claude(const std::string& resumes = "") {
  Stream stream(AccountKind::claude, resumes);
  stream.say(R"({"type":"system","subtype":"init","session_id":"s1","claude_code_version":"2.1"})");
  return stream;
}

Stream codex(const std::string& resumes = "", const Tokens& earlier = {}) {
  Stream stream(AccountKind::codex, resumes, earlier);
  stream.say(R"({"type":"thread.started","thread_id":"t1"})");
  return stream;
}

std::string claude_error(std::string_view fields) {
  return fmt::format(R"({{"type":"result","subtype":"success","is_error":true,{}}})", fields);
}

const std::string spent =
    R"("total_cost_usd":9,"model_usage_since_last_result":{"a":{"costUSD":0.25,"inputTokens":10,)"
    R"("cacheReadInputTokens":100,"cacheCreationInputTokens":1,"outputTokens":5},)"
    R"("b":{"costUSD":0.5}})";

Time local_time(int day, int hour, int minute) {
  std::tm parts{.tm_min = minute, .tm_hour = hour, .tm_mday = day, .tm_mon = 2, .tm_year = 130};
  parts.tm_isdst = -1;
  return Time(std::chrono::seconds(std::mktime(&parts)));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(readers)

BOOST_AUTO_TEST_CASE(claude_reports_and_is_charged_for_this_run_alone) {
  Stream run = claude("s1");
  run.say(R"({"type":"system","subtype":"api_retry","error_status":429})");
  run.say(R"({"type":"assistant","message":{"model":"opus-9","content":[)"
          R"({"type":"text","text":"\nLooking.\nMore"},)"
          R"({"type":"tool_use","name":"Bash","input":{"command":"npm test","description":"x"}},)"
          R"({"type":"tool_use","name":"Edit","input":{"file_path":"/tree/src/a.js"}}]}})");
  run.say(R"({"type":"assistant","parent_tool_use_id":"t","message":{"model":"haiku-9"}})");
  BOOST_TEST(run.feed == "retrying after 429|Looking.|Bash: npm test|Edit src/a.js|");
  BOOST_TEST(run->session() + " " + run->version() == "s1 2.1");
  BOOST_TEST(!run->is_over());

  run.say(R"({"type":"result","subtype":"success","is_error":false,"result":"Done",)" + spent +
          "}");
  BOOST_TEST(run->is_over());
  const AgentResult result = run.end(143, How::stopped);
  BOOST_TEST(result.ending == Ending::reported);
  BOOST_TEST(result.report == "Done");
  BOOST_TEST(result.model == "opus-9");
  BOOST_TEST(result.usage.cost_usd.value().micros == 750'000);
  BOOST_TEST((result.usage.tokens == Tokens{.input = 111, .cached_input = 100, .output = 5}));
}

BOOST_AUTO_TEST_CASE(a_conversations_total_is_not_taken_for_a_runs_cost) {
  const std::string result = R"({"type":"result","result":"x","total_cost_usd":2})";
  BOOST_TEST(claude().say(result).end().usage.cost_usd.value().micros == 2'000'000);

  // The conversation has had 100 tokens for $1.50, and this run has 30.
  const auto resumed = [](const char* version, int tokens_in_total) {
    const auto reader = AgentReader::make(
        AccountKind::claude, {.resumes = "s1", .earlier_cost = Money{1'500'000}}, {.output = 100});
    reader->feed(
        Channel::out,
        fmt::format(
            R"({{"type":"system","subtype":"init","session_id":"s1","claude_code_version":"{}"}})"
            "\n"
            R"({{"type":"result","total_cost_usd":2,"usage":{{"output_tokens":30}},)"
            R"("modelUsage":{{"m":{{"outputTokens":{}}}}}}})"
            "\n",
            version, tokens_in_total));
    BOOST_TEST(reader->conversation_cost().value().micros == 2'000'000);
    return reader->finish({}).usage.cost_usd.value().micros;
  };
  BOOST_TEST(resumed("2.1.358", 130) == 500'000);
  BOOST_TEST(resumed("2.1.358", 30) == 2'000'000);
  BOOST_TEST(resumed("2.1.200", 130) == 2'000'000);
}

BOOST_AUTO_TEST_CASE(cached_tokens_count_once_whichever_way_an_acp_agent_gives_them) {
  for (const char* input :
       {R"("inputTokens":100,"totalTokens":105)", R"("inputTokens":60,"totalTokens":107)"}) {
    Stream run(AccountKind::acp);
    run.say(fmt::format(R"({{"type":"end","reason":"end_turn","usage":{{{},"cachedReadTokens":40,)"
                        R"("outputTokens":5,"thoughtTokens":2}}}})",
                        input));
    BOOST_TEST((run.end().usage.tokens == Tokens{100, 40, 7}), input);
  }
}

BOOST_AUTO_TEST_CASE(claudes_errors_are_told_by_their_fields_whatever_the_exit) {
  struct Case {
    const char* kind;
    const char* fields;
    Ending ending;
  };
  for (const Case& error : std::initializer_list<Case>{
           {"", R"("api_error_status":401)", Ending::bad_credentials},
           {"", R"("api_error_status":403)", Ending::bad_credentials},
           {"authentication_failed", R"("api_error_status":null)", Ending::bad_credentials},
           {"billing_error", R"("api_error_status":400)", Ending::no_credit},
           {"", R"("api_error_status":429)", Ending::passing_fault},
           {"", R"("api_error_status":529)", Ending::passing_fault},
           {"unknown", R"("terminal_reason":"api_error")", Ending::passing_fault},
           {"rate_limit", R"("api_error":"usage_limit_reached")", Ending::usage_limit},
           {"invalid_request", R"("terminal_reason":"prompt_too_long")", Ending::overflow},
           {"invalid_request", R"("api_error_status":400,"result":"429")", Ending::failed}}) {
    Stream run = claude();
    run.say(fmt::format(R"({{"type":"assistant","error":"{}"}})", error.kind));
    BOOST_TEST(run.say(claude_error(error.fields)).end().ending == error.ending, error.fields);
  }
  const AgentResult capped =
      claude().say(R"({"type":"result","subtype":"error_max_budget_usd","errors":["Cap"]})").end(1);
  BOOST_TEST(capped.ending == Ending::over_budget);
  BOOST_TEST(capped.detail == "Cap");
}

BOOST_AUTO_TEST_CASE(only_a_rejected_limit_gives_a_reset_time) {
  const auto after = [](std::string_view status) {
    const std::string notice = fmt::format(
        R"({{"type":"rate_limit_event","rate_limit_info":{{"status":"{}","resetsAt":60}}}})",
        status);
    return claude().say(notice).say(claude_error(R"("api_error_status":429)")).end(1);
  };
  BOOST_TEST(after("rejected").ending == Ending::usage_limit);
  BOOST_TEST((after("rejected").resets_at == Time(std::chrono::minutes(1))));
  BOOST_TEST(after("allowed_warning").ending == Ending::passing_fault);
}

BOOST_AUTO_TEST_CASE(a_limit_on_one_model_is_told_from_one_on_the_account) {
  const auto is_of_a_model = [](std::string_view kind) {
    const std::string notice = fmt::format(
        R"({{"type":"rate_limit_event","rate_limit_info":{{"status":"rejected","resetsAt":60,"rateLimitType":"{}"}}}})",
        kind);
    return claude()
        .say(notice)
        .say(claude_error(R"("api_error_status":429)"))
        .end(1)
        .limits_one_model;
  };
  BOOST_TEST(is_of_a_model("seven_day_opus"));
  BOOST_TEST(!is_of_a_model("seven_day"));
  BOOST_TEST(!is_of_a_model("five_hour"));
  BOOST_TEST(codex_failure("You hit your usage limit for Spark. Switch to another model now.", {})
                 .limits_one_model);
  BOOST_TEST(!codex_failure("You hit your usage limit.", {}).limits_one_model);
}

BOOST_AUTO_TEST_CASE(an_interrupted_claude_keeps_its_cost) {
  const std::string aborted = claude_error(R"("terminal_reason":"aborted_tools",)" + spent);
  BOOST_TEST(claude().say(aborted).end(0, How::stopped).ending == Ending::stopped);
  const AgentResult late = claude().say(aborted).end(0, How::timed_out);
  BOOST_TEST(late.ending == Ending::timed_out);
  BOOST_TEST(late.usage.cost_usd.value().micros == 750'000);
}

BOOST_AUTO_TEST_CASE(without_a_result_the_process_decides) {
  for (const AccountKind kind : {AccountKind::claude, AccountKind::codex}) {
    const AgentResult silent = Stream(kind).end();
    BOOST_TEST(silent.ending == Ending::failed);
    BOOST_TEST(silent.detail == "it ended without a result");
    BOOST_TEST(!silent.usage.cost_usd);
    BOOST_TEST(Stream(kind).say("bad flag", Channel::err).end(2).detail == "bad flag");
    BOOST_TEST(Stream(kind, "old").end(0, How::lost).ending == Ending::lost);
    BOOST_TEST(Stream(kind, "old").end(0, How::not_started).ending == Ending::not_started);
    BOOST_TEST(Stream(kind, "old").end(1).ending == Ending::conversation_lost);
  }
}

BOOST_AUTO_TEST_CASE(a_conversation_that_is_not_continued_is_lost) {
  const std::string unknown = claude_error(R"("errors":["No such conversation"])");
  BOOST_TEST(Stream(AccountKind::claude, "old").say(unknown).end(1).ending ==
             Ending::conversation_lost);
  BOOST_TEST(claude("s1").say(unknown).end(1).ending == Ending::failed);

  Stream run = codex("another");
  BOOST_TEST(run->is_over());
  BOOST_TEST(run->session() == "");
  BOOST_TEST(run.say(R"({"type":"turn.completed"})").end().ending == Ending::conversation_lost);
}

BOOST_AUTO_TEST_CASE(codex_reports_its_last_message_and_its_new_tokens) {
  Stream run = codex("t1", {.input = 300, .cached_input = 100, .output = 30});
  run.say(R"({"type":"item.completed","item":{"type":"agent_message","text":"First"}})");
  run.say(R"({"type":"item.started","item":{"type":"command_execution",)"
          R"("command":"/bin/bash -c 'npm test'"}})");
  run.say(R"({"type":"item.started","item":{"type":"command_execution",)"
          R"("command":"/bin/zsh -lc \"echo \\\"it's\\\"\""}})");
  run.say(R"({"type":"item.completed","item":{"type":"file_change",)"
          R"("changes":[{"path":"/tree/a.js","kind":"update"}]}})");
  run.say(R"({"type":"item.completed","item":{"type":"agent_message","text":"Done\nreally"}})");
  run.say(R"({"type":"turn.completed",)"
          R"("usage":{"input_tokens":500,"cached_input_tokens":250,"output_tokens":50}})");
  BOOST_TEST(run.feed == "First|Bash: npm test|Bash: echo \"it's\"|Edit a.js|Done|");
  const AgentResult result = run.end();
  BOOST_TEST(result.report == "Done\nreally");
  BOOST_TEST((result.usage.tokens == Tokens{.input = 200, .cached_input = 150, .output = 20}));
  BOOST_TEST(!result.usage.cost_usd);
}

BOOST_AUTO_TEST_CASE(codexs_errors_are_told_by_their_words) {
  for (const auto& [message, ending] : std::initializer_list<std::pair<const char*, Ending>>{
           {"unexpected status 401 Unauthorized", Ending::bad_credentials},
           {"Missing environment variable: `KEY`.", Ending::bad_credentials},
           {"Quota exceeded.", Ending::no_credit},
           {"exceeded retry limit, last status: 429", Ending::passing_fault},
           {"The model is at capacity.", Ending::passing_fault},
           {"Connection failed: refused", Ending::passing_fault},
           {"You have hit your usage limit.", Ending::usage_limit},
           {"Codex ran out of room", Ending::overflow},
           {"unexpected status 404 Not Found: http://host:401/", Ending::failed}}) {
    const std::string failure =
        fmt::format(R"({{"type":"turn.failed","error":{{"message":"{}"}}}})", message);
    const AgentResult result = codex().say(failure).end(1);
    BOOST_TEST(result.ending == ending);
    BOOST_TEST(result.detail == message);
  }
}

BOOST_AUTO_TEST_CASE(codexs_reset_time_is_local_and_rounded_up) {
  const auto reset = [](const std::string& when) {
    return codex_failure("You hit your usage limit. Try again " + when, local_time(5, 0, 1))
        .resets_at;
  };
  BOOST_TEST((reset("at 4:09 PM.") == local_time(5, 16, 10)));
  BOOST_TEST((reset("at 12:30 AM.") == local_time(5, 0, 31)));
  BOOST_TEST((reset("at Mar 22nd, 2030 12:59 PM.") == local_time(22, 13, 0)));
  BOOST_TEST((reset("later.") == Time{}));
}

BOOST_AUTO_TEST_CASE(codex_is_over_while_it_waits_out_a_refusal) {
  const std::string retry = R"j({"type":"error","message":"Reconnecting (last status: 429)"})j";
  Stream waiting = codex();
  BOOST_TEST(waiting.say(retry)->is_over());
  BOOST_TEST(waiting.feed == "retrying after 429|");
  BOOST_TEST(waiting.end(1, How::stopped).ending == Ending::passing_fault);

  Stream recovered = codex();
  recovered.say(retry).say(R"({"type":"item.started","item":{}})");
  BOOST_TEST(!recovered->is_over());
  BOOST_TEST(recovered.end(1, How::stopped).ending == Ending::stopped);
}

BOOST_AUTO_TEST_CASE(garbage_does_not_hide_a_result) {
  Stream run = claude();
  run->feed(Channel::out, "{\"a\":" + std::string(100'000, '[') + "\n");
  run->feed(Channel::out, std::string(9 * limits::mib, 'x') + "\n");
  run.say(R"({"type":7})").say(R"({"type":"assistant","message":{"content":[3,{"type":[]}]}})");
  run.say(R"({"type":"system","subtype":"init","session_id":"--flag"})");
  run->feed(Channel::out, R"({"type":"result","total_cost_usd":-1e300,)"
                          R"("result":"a\ud83d \ud83d\ude00 \\ud83d \u0000)"
                          "\xFF\"}");
  const AgentResult result = run.end();
  BOOST_TEST(result.report == "a 😀 \\ud83d �");
  BOOST_TEST(!result.usage.cost_usd);
  BOOST_TEST(run->session() == "");
}

BOOST_AUTO_TEST_CASE(a_command_agent_is_judged_by_its_exit) {
  const auto run = [] {
    Stream stream(AccountKind::command);
    stream.say("## Summary").say("one\n\n\x1B two", Channel::err);
    BOOST_TEST(stream.feed == "one|two|");
    return stream;
  };
  BOOST_TEST(run().end().report == "## Summary\n");
  BOOST_TEST(run().end(75).ending == Ending::passing_fault);
  BOOST_TEST(run().end(3).ending == Ending::failed);
  BOOST_TEST(run().end(3).detail.ends_with("two"));
  BOOST_TEST(run().end(0, How::timed_out).ending == Ending::timed_out);
  BOOST_TEST(run()->finish({.problem = "the disk is full"}).ending == Ending::failed);
}

BOOST_AUTO_TEST_CASE(a_flooding_command_agent_keeps_both_ends_of_its_report) {
  Stream run(AccountKind::command);
  run.say("first");
  run->feed(Channel::out, std::string(9 * limits::mib, 'x'));
  BOOST_TEST(run->feed(Channel::err, join(std::vector<std::string>(5000, "y"), "\n")).size() ==
             1000U);
  const std::string report = run.say("\nlast").end().report;
  BOOST_TEST(report.size() < 5 * limits::mib);
  BOOST_TEST(report.starts_with("first\n"));
  BOOST_TEST(report.ends_with("\nlast\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
