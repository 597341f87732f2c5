#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace grid::testing {

/// The strings of a JSON object, by their keys. Those of an object within it are "outer.inner".
class JsonLine {
 public:
  using Strings = std::map<std::string, std::string, std::less<>>;

  /// Nothing unless `line` is an object.
  static std::optional<JsonLine> parse(std::string_view line);

  bool has(std::string_view key) const { return strings_.contains(key); }
  /// Empty if there is none. Of a list, the first.
  std::string text(std::string_view key) const;

 private:
  Strings strings_;
};

}  // namespace grid::testing
