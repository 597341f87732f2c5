#include "effects/recognizer/read/package.hpp"

#include <nlohmann/json.hpp>

namespace grid::recognizer {
namespace {

/// Nothing below a depth that no manifest needs, since writing a value out recurses.
nlohmann::json json_of(std::string_view text) {
  const auto is_shallow = [](int depth, auto, auto&) { return depth < 32; };
  return nlohmann::json::parse(text, is_shallow, false);
}

}  // namespace

std::map<std::string, std::string> scripts_in(std::string_view package) {
  const nlohmann::json json = json_of(package);
  std::map<std::string, std::string> scripts;
  if (!json.contains("scripts")) return scripts;
  for (const auto& script : json["scripts"].items()) {
    if (script.value().is_string())
      scripts.emplace(script.key(), script.value().get<std::string>());
  }
  return scripts;
}

std::string value_in(std::string_view package, const std::string& key) {
  const nlohmann::json json = json_of(package);
  return json.contains(key) ? json[key].dump() : "";
}

}  // namespace grid::recognizer
