// The first line is {"start": RUNNER}, with "file" if it runs just one, and the last {"end": ""}.
// Between them are {"suite", "case", "outcome", "message"}, {"problem"} and {"junit": PATH}.

#include <fmt/core.h>

#include "effects/testing/formats/formats.hpp"
#include "effects/testing/formats/json_line.hpp"

namespace grid::testing {
namespace {

template <class Enum>
std::optional<Enum> named(std::string_view name) {
  const auto& names = Names<Enum>::all;
  const auto found = std::find(std::begin(names), std::end(names), name);
  if (found == std::end(names)) return std::nullopt;
  return static_cast<Enum>(found - std::begin(names));
}

class HookLines {
 public:
  explicit HookLines(Collector& collector) : collector_(collector) {}

  void take(std::string_view text) {
    const std::optional<JsonLine> line = JsonLine::parse(text);
    const bool is_understood = line && !has_ended_ && (runner_ ? go_on(*line) : start(*line));
    if (!is_understood) is_garbled_ = true;
  }

  std::string finish() {
    if (is_garbled_) collector_.add_problem(fmt::format("the report of {} is garbled", title_));
    if (!has_ended_) collector_.add_early_end(title_);
    return junit_file_;
  }

 private:
  bool start(const JsonLine& line) {
    runner_ = named<Runner>(line.text("start"));
    if (!runner_) return false;
    collector_.add_runner(*runner_);
    title_ = name_of(*runner_);
    if (line.has("file")) title_ += " in " + line.text("file");
    return true;
  }

  bool go_on(const JsonLine& line) {
    if (line.has("end")) {
      has_ended_ = true;
    } else if (line.has("problem")) {
      collector_.add_problem(line.text("problem"));
    } else if (line.has("junit")) {
      junit_file_ = line.text("junit");
    } else {
      const auto outcome = named<TestOutcome>(line.text("outcome"));
      if (!outcome || !line.has("suite") || !line.has("case")) return false;
      collector_.add_case(*runner_, line.text("suite"),
                          {line.text("case"), *outcome, line.text("message")});
    }
    return true;
  }

  Collector& collector_;
  std::optional<Runner> runner_;
  std::string title_ = "a test runner";
  std::string junit_file_;
  bool has_ended_ = false;
  bool is_garbled_ = false;
};

}  // namespace

std::string read_hook_lines(const Input& input, Collector& collector) {
  HookLines reader(collector);
  for_each_line(input, [&](std::string_view line) { reader.take(line); });
  return reader.finish();
}

}  // namespace grid::testing
