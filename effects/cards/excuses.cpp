#include "effects/cards/excuses.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"

namespace grid::data {
namespace {

constexpr std::size_t most_gaps = 200;
constexpr std::size_t longest_file = 1000;
constexpr std::size_t longest_reason = 2000;

Failure too_many(const Field& field) {
  return field.wrong(fmt::format("names more than {} gaps", most_gaps));
}

/// `typed` is "kind" or "kind:file". `field` is where it stands.
Result<GapName> parse_gap_name(std::string_view typed, const Field& field) {
  typed = without_backticks(typed);
  const std::size_t colon = std::min(typed.find(':'), typed.size());
  const auto kind = parse_enum<FindingKind>(typed.substr(0, colon), "gap");
  if (!kind) {
    return field.wrong(
        fmt::format("must name a gap as Grid did, `kind` or `kind:file`, such as "
                    "old-tests-fail:tests/test_cart.py, not {}",
                    cited(typed)));
  }
  const std::string_view file = trim(typed.substr(std::min(colon + 1, typed.size())));
  if (file.size() > longest_file) return field.wrong("names a file whose path is too long");
  return GapName{*kind, GRID_TRY(field.clean_path(file))};
}

Result<ReportedExcuse> read_excuse(std::string_view gap, const Field& reason, const Field& field) {
  ReportedExcuse excuse{.gap = GRID_TRY(parse_gap_name(gap, field))};
  if (reason.says_no() || reason.says_yes()) {
    return field.wrong(fmt::format("needs a reason for leaving {}, in a sentence", cited(gap)));
  }
  excuse.reason = shorten(join(GRID_TRY(reason.sentences()), "; "), longest_reason);
  return excuse;
}

/// One {gap, reason}, or any number of `gap: reason`.
Result<> read_mapping(const Field& field, std::vector<ReportedExcuse>& into) {
  if (!field.is_map()) return field.wrong("must be a mapping with gap and reason");
  if (!field["gap"].empty()) {
    const std::string gap = GRID_TRY(field["gap"].sentence());
    into.push_back(GRID_TRY(read_excuse(gap, field["reason"], field)));
    return {};
  }
  if (field.value().items.size() > most_gaps) return too_many(field);
  for (const Value& item : field.value().items)
    into.push_back(GRID_TRY(read_excuse(item.key, field[item.key], field)));
  return {};
}

}  // namespace

Result<std::vector<ReportedExcuse>> read_excuses(const Field& field) {
  std::vector<ReportedExcuse> excuses;
  const std::vector<Field> items = GRID_TRY(field.list());
  for (const Field& item : items) {
    GRID_TRY(read_mapping(item, excuses));
    if (excuses.size() > most_gaps) return too_many(field);
  }
  return excuses;
}

Result<std::vector<GapName>> read_accepted(const Field& field) {
  const bool is_lone = field.value().kind == Value::Kind::scalar;
  const std::vector<std::string> names = GRID_TRY(is_lone ? field.names() : field.sentences());
  if (names.size() > most_gaps) return too_many(field);
  std::vector<GapName> gaps;
  for (const std::string& name : names) gaps.push_back(GRID_TRY(parse_gap_name(name, field)));
  return gaps;
}

}  // namespace grid::data
