#include "effects/testing/formats/json_line.hpp"

#include <nlohmann/json.hpp>

#include "events/json_nesting.hpp"
#include "events/text.hpp"

namespace grid::testing {

std::optional<JsonLine> JsonLine::parse(std::string_view line) {
  if (!line.starts_with('{')) return std::nullopt;
  const auto object = nlohmann::json::parse(shallow_json(valid_utf8(line), 3), nullptr, false);
  if (!object.is_object()) return std::nullopt;

  JsonLine result;
  const auto keep = [&](const std::string& key, const nlohmann::json& value) {
    const nlohmann::json& first = value.is_array() && !value.empty() ? value.front() : value;
    if (first.is_string()) result.strings_.emplace(key, first.get<std::string>());
  };
  for (const auto& outer : object.items()) {
    keep(outer.key(), outer.value());
    if (!outer.value().is_object() || outer.key().size() > 100) continue;
    for (const auto& inner : outer.value().items()) {
      keep(outer.key() + "." + inner.key(), inner.value());
    }
  }
  return result;
}

std::string JsonLine::text(std::string_view key) const {
  const auto found = strings_.find(key);
  return found == strings_.end() ? "" : found->second;
}

}  // namespace grid::testing
