#include "tests/harness/shop.hpp"

namespace grid::test {

std::string field(const Json& object, const std::string& path) {
  const Json::json_pointer pointer("/" + path);
  if (!object.contains(pointer)) return "no " + path + " in " + object.dump();
  const Json& value = object.at(pointer);
  return value.is_string() ? value.get<std::string>() : value.dump();
}

Json Shop::run_to(const std::string& kind, const Words& flags) const {
  Json stopped = run(at_checkpoint, flags);
  if (field(stopped, "waiting/kind") != kind) BOOST_FAIL("wanted " << kind << ": " << stopped);
  return stopped;
}

std::string Shop::begin_card(Words flags, const std::string& title) const {
  flags.emplace_back("--stage=prepare");
  return file_card(title, flags);
}

Json Shop::card_in_review() const {
  return wait_at(begin_card({"--skip-plan-approval"}), "review");
}

void Shop::set(const std::string& key, const std::string& value) const {
  ctl({"config", "set", key, value});
}

std::string Shop::logged(const std::string& type, const std::string& path) const {
  Words values;
  for (const Json& event : events(type)) values.push_back(field(event, "data/" + path));
  return join(values, " ");
}

void Shop::await_events(const std::string& type, std::size_t count) const {
  BOOST_TEST_REQUIRE(eventually([&] { return events(type).size() >= count; }), "no " << type);
}

std::string Shop::last_seq() const {
  return field(json({"server", "status"}), "seq");
}

std::string Shop::prompt(const std::string& role, std::size_t turn) const {
  return calls(role).at(turn - 1).prompt;
}

std::string Shop::variable(const std::string& role, const std::string& name,
                           std::size_t turn) const {
  const Environment seen = calls(role).at(turn - 1).environment;
  return seen.contains(name) ? seen.at(name) : "unset";
}

std::string Shop::left(const std::string& name) const {
  return std::string(trim(content_of(stage() / name)));
}

bool Shop::has_branch(const std::string& branch) const {
  return !git({"branch", "--list", branch}).empty();
}

bool Shop::is_saved(const std::string& file) const {
  return !git({"log", "--oneline", "--full-history", "--glob=refs/grid/*", "--", file}).empty();
}

void Shop::install_hook(const std::string& name, const std::string& code) const {
  const fs::path hook = root() / ".git/hooks" / name;
  write_file(hook, "#!/bin/sh\n" + code + "\n");
  fs::permissions(hook, fs::perms::owner_all);
}

}  // namespace grid::test
