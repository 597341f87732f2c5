#include "effects/agents/event_reader.hpp"

#include <re2/re2.h>

#include "events/text.hpp"

namespace grid {
namespace {

/// JavaScript that cuts a string inside an emoji prints half of a surrogate pair, which the parser
/// refuses. The first group takes the escapes that are sound.
std::string without_lone_surrogates(std::string line) {
  static const RE2 escape(
      R"((?i)(\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|\\\\)|\\ud[89a-f][0-9a-f]{2})");
  RE2::GlobalReplace(&line, escape, R"(\1)");
  return line;
}

Json parse(std::string_view line) {
  return Json::parse(line.data(), line.data() + line.size(), nullptr, false);
}

}  // namespace

const Json& member(const Json& object, const char* key) {
  static const Json missing;
  const auto found = object.find(key);
  return found == object.end() ? missing : *found;
}

const Json::array_t& list_in(const Json& object, const char* key) {
  static const Json::array_t none;
  const auto* list = member(object, key).get_ptr<const Json::array_t*>();
  return list != nullptr ? *list : none;
}

std::string_view text_in(const Json& object, const char* key) {
  const auto* text = member(object, key).get_ptr<const std::string*>();
  return text != nullptr ? *text : std::string_view();
}

std::uint64_t count_in(const Json& object, const char* key) {
  constexpr std::uint64_t absurd = 1'000'000'000'000;  // Below it, sums and times cannot overflow.
  const Json& value = member(object, key);
  const std::uint64_t count = value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
  return count < absurd ? count : 0;
}

std::string name_in(const Json& object, const char* key) {
  static const RE2 plain("[[:alnum:]][[:graph:]]{0,199}");
  std::string name(text_in(object, key));
  return RE2::FullMatch(name, plain) ? name : "";
}

bool EventReader::failed_to_resume(const JobExit& exit) const {
  return !order_.resumes.empty() && session_.empty() && exit.how == JobExit::How::exited &&
         exit.status == 1;
}

std::string_view EventReader::short_path(std::string_view path) const {
  const std::string folder = order_.worktree / "";
  if (path.starts_with(folder)) path.remove_prefix(folder.size());
  return path;
}

void EventReader::read_line(Channel channel, std::string_view line) {
  if (channel != Channel::out || !line.starts_with('{')) return;
  Json event = parse(line);
  if (event.is_discarded()) event = parse(without_lone_surrogates(valid_utf8(line)));
  if (event.is_object()) read_event(text_in(event, "type"), event);
}

}  // namespace grid
