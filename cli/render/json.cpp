#include "cli/render/json.hpp"

#include <vector>

#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string text_of(const Member& member) {
  return json_string(member.key) + ":" + member.json;
}

}  // namespace

std::string json_object(std::initializer_list<Member> members) {
  std::vector<std::string> texts;
  for (const Member& member : members) texts.push_back(text_of(member));
  return "{" + join(texts, ",") + "}";
}

std::string with_member(std::string object, const Member& member) {
  object.insert(object.size() - 1, "," + text_of(member));
  return object;
}

}  // namespace grid::cli
