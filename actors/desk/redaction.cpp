#include "actors/desk/visit.hpp"

namespace grid::actors {

Result<Outcome> answer(Visit&, const RedactRequest&) {
  return failed("unfinished", "unfinished");
}
}  // namespace grid::actors
