#include "effects/forge/voices.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"

namespace grid::forge {
namespace {

constexpr std::string_view mark_opening = "<!-- grid:";

}  // namespace

Result<bool> may_steer(const Forge& forge, const Person& person) {
  if (person.name.empty()) return false;
  return person.name == GRID_TRY(forge.viewer()) || GRID_TRY(forge.may_write(person));
}

std::string marked(std::string_view name, std::string_view text) {
  return std::string(trim(fmt::format("{}{} -->\n{}", mark_opening, name, text)));
}

bool is_marked(const Remark& remark) {
  return remark.body.starts_with(mark_opening);
}

Result<const Remark*> find_marked(const Forge& forge, const std::vector<Remark>& remarks,
                                  std::string_view name) {
  const std::string mark = marked(name, "");
  for (const Remark& remark : remarks) {
    if (!remark.body.starts_with(mark)) continue;
    const std::string user = GRID_TRY(forge.viewer());
    if (user.empty() || remark.author.name == user) return &remark;
  }
  return nullptr;
}

bool asks_something(const Remark& remark) {
  return !remark.is_settled && !is_marked(remark) && !trim(remark.body).empty();
}

}  // namespace grid::forge
