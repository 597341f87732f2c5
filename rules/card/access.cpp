#include "rules/card/access.hpp"

#include "rules/card/card.hpp"
#include "rules/mission/inspection.hpp"

namespace grid::rules {

Access access_of(const Card& card, Role role) {
  if (role == Role::deliverer || card.is_written_by(role)) return Access::act;
  if (is_blind(role) || judges_the_work(role) || role == Role::debugger) return Access::act;
  const bool researches =
      role == Role::planner || role == Role::executor ||
      (role == Role::upscaler && card.mission->course.upscaling == Upscaling::research);
  return researches ? Access::research : Access::read;
}

}  // namespace grid::rules
