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
