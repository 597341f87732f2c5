#include "events/support/json_fields.hpp"

#include <charconv>

#include "events/money.hpp"
#include "events/support/json_nesting.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

enum class Surrogate { none, first, second };

constexpr std::size_t escape_size = 6;

/// Of an escape such as \ud83d at the start of `text`.
Surrogate surrogate_at(std::string_view text) {
  if (text.size() < escape_size || !text.starts_with("\\u")) return Surrogate::none;
  unsigned code = 0;
  std::from_chars(text.data() + 2, text.data() + escape_size, code, 16);
  if (code < 0xD800 || code > 0xDFFF) return Surrogate::none;
  return code < 0xDC00 ? Surrogate::first : Surrogate::second;
}

/// JavaScript that cuts a string inside an emoji prints half of a surrogate pair, which the parser
/// refuses. Not by RE2, which every supervisor would then have to load.
std::string without_lone_surrogates(std::string_view line) {
  std::string sound;
  while (!line.empty()) {
    const Surrogate here = surrogate_at(line);
    if (here == Surrogate::first && surrogate_at(line.substr(escape_size)) == Surrogate::second) {
      sound += line.substr(0, 2 * escape_size);
      line.remove_prefix(2 * escape_size);
    } else if (here != Surrogate::none) {
      line.remove_prefix(escape_size);
    } else {
      const std::size_t size = line.starts_with("\\\\") ? 2 : 1;
      sound += line.substr(0, size);
      line.remove_prefix(size);
    }
  }
  return sound;
}

Json parse(const std::string& text) {
  return Json::parse(text, nullptr, /*allow_exceptions=*/false);
}

}  // namespace

Json parse_json_line(std::string_view line) {
  constexpr std::size_t deepest = 64;
  const std::string shallow = shallow_json(line, deepest);
  Json value = parse(shallow);
  if (value.is_discarded()) return parse(without_lone_surrogates(valid_utf8(shallow)));
  return value;
}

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
  return from_dollars(dollars);
}

std::string json_line(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace grid
