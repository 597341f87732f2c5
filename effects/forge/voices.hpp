#pragma once
// Whose words on a forge count, and which of them are Grid's own.

#include "effects/forge/forge.hpp"

namespace grid::forge {

/// Those who may write to the repository, and the user, whose login it is.
Result<bool> may_steer(const Forge& forge, const Person& person);

/// Grid writes under the user's login, so each of its comments begins with a mark that is not
/// shown.
std::string marked(std::string_view name, std::string_view text);
bool is_marked(const Remark& remark);
/// The comment that this login has marked with that name. Null if there is none.
Result<const Remark*> find_marked(const Forge& forge, const std::vector<Remark>& remarks,
                                  std::string_view name);

/// Whether it has words, is not settled, and is not Grid's.
bool asks_something(const Remark& remark);

}  // namespace grid::forge
