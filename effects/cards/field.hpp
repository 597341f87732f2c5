#pragma once
// Reads the values of a grid block: any form whose meaning is plain. Private to this folder.

#include "effects/cards/data.hpp"

namespace grid::data {

/// A value with its place, such as "tasks[2].verify". An absent or empty one reads as empty.
class Field {
 public:
  explicit Field(const Value& value, std::string place = {})
      : value_(&value), place_(std::move(place)) {}

  const Value& value() const { return *value_; }
  bool empty() const { return value_->empty(); }
  bool is_map() const { return value_->kind == Value::Kind::map; }
  /// Empty, or a word such as "false" or "none".
  bool says_no() const;
  bool says_yes() const;

  Field operator[](std::string_view key) const;
  /// The first of these keys that has a value, or else the first.
  Field any_of(std::initializer_list<std::string_view> keys) const;

  /// "in the grid block, PLACE `complaint`"
  Failure wrong(std::string_view complaint) const;

  Result<std::string> text() const;
  /// Like text, but also puts together `a: b`, which YAML took for a mapping.
  Result<std::string> sentence() const;
  Result<std::uint32_t> count() const;
  /// Relative and without "./"; the root is ".".
  Result<std::string> path() const;
  /// The same of a path that is only a part of the value.
  Result<std::string> clean_path(std::string_view typed) const;
  /// Where the value stands in `names`.
  Result<std::size_t> choice(const std::vector<std::string>& names) const;
  template <class Enum>
  Result<Enum> one_of() const {
    return static_cast<Enum>(
        GRID_TRY(choice({std::begin(Names<Enum>::all), std::end(Names<Enum>::all)})));
  }

  /// The items that are not empty. A lone text or mapping is a list of one.
  Result<std::vector<Field>> list() const;
  Result<std::vector<std::string>> sentences() const;
  /// In these two, a lone text may hold several with commas between them.
  Result<std::vector<std::string>> names() const;
  Result<std::vector<std::string>> paths() const;

  /// Refuses a key that is nearly one of `keys` and is not among `others`.
  Result<> refuse_slips(const std::vector<std::string>& keys,
                        const std::vector<std::string>& others = {}) const;

 private:
  const Value* value_;
  std::string place_;
};

std::string_view without_backticks(std::string_view text);

/// A value from the block, fit to stand in a message.
std::string cited(std::string_view text);

}  // namespace grid::data
