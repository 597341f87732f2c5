#include "tests/harness/terminal.hpp"

#include <algorithm>

namespace grid::test {

std::string Terminal::complaint(const Words& arguments, int status) const {
  BOOST_TEST_INFO_SCOPE("gridctl " << printable(shorten(join(arguments, " "), 200)));
  const Finished plain = try_ctl(arguments);
  BOOST_TEST(plain.status == status, "exit " << plain.status << ": " << plain.out << plain.err);
  BOOST_TEST(plain.out.empty(), plain.out);

  Words with_json = arguments;
  with_json.emplace_back("--json");
  const Finished finished = try_ctl(with_json);
  BOOST_TEST(finished.status == status);
  const Json reply = Json::parse(finished.out, nullptr, false);
  for (const char* key : {"code", "message", "hint"}) {
    const bool is_given = reply.contains("error") && !reply["error"].value(key, "").empty();
    BOOST_TEST(is_given, "no " << key << " in " << finished.out);
  }
  return plain.err;
}

std::string Terminal::turned_down(const Words& arguments, int status) const {
  const std::string before = last_seq();
  std::string words = complaint(arguments, status);
  if (last_seq() == before) return words;
  const std::string since = ctl({"log", "--since", before, "--json"});
  for (const std::string_view line : lines_of(since)) {
    const bool is_of_a_live_run = Json::parse(line)["type"].get<std::string>().starts_with("run.");
    BOOST_TEST(is_of_a_live_run, "it was turned down, but " << line << " was stored: " << words);
  }
  return words;
}

std::string Terminal::everything_from(const Words& arguments) const {
  const Finished finished = try_ctl(arguments);
  BOOST_TEST(finished.status == 0, join(arguments, " ") << ": " << finished.err);
  return finished.out + finished.err;
}

Finished Terminal::shell(const std::string& code) const {
  Environment variables = environment;
  variables["T"] = stage();
  return must(run_to_end({.argv = {"sh", "-c", code}, .folder = root(), .environment = variables}));
}

std::string Terminal::listed(Words flags) const {
  flags.insert(flags.begin(), {"card", "list"});
  Words ids;
  for (const Json& found : json(flags)) ids.push_back(field(found, "id"));
  std::sort(ids.begin(), ids.end());
  return join(ids, " ");
}

}  // namespace grid::test
