#include "events/money.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace grid {
namespace {

constexpr double micros_per_dollar = 1e6;

}  // namespace

double dollars_of(Money money) {
  return static_cast<double>(money.micros) / micros_per_dollar;
}

Money from_dollars(double dollars) {
  return {std::llround(dollars * micros_per_dollar)};
}

Money limit_from_dollars(double dollars) {
  return {std::max<std::int64_t>(dollars > 0 ? 1 : 0, from_dollars(dollars).micros)};
}

std::optional<double> read_dollars(std::string_view text, double most) {
  if (text.starts_with('$')) text.remove_prefix(1);
  double dollars = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), dollars);
  const bool is_in_range = dollars >= 0 && dollars <= most;
  if (error != std::errc{} || end != text.end() || !is_in_range) return std::nullopt;
  return dollars;
}

}  // namespace grid
