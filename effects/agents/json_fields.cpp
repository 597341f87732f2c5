#include "effects/agents/json_fields.hpp"

#include <cmath>

namespace grid {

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

std::optional<Money> money_in(const Json& object, const char* key) {
  constexpr double absurd = 1e6;
  const Json& value = member(object, key);
  const double dollars = value.is_number() ? value.get<double>() : -1;
  if (dollars < 0 || dollars > absurd) return std::nullopt;
  return Money{std::llround(dollars * 1e6)};
}

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace grid
