#include "actors/desk/visit.hpp"

namespace grid::actors {

Result<Outcome> answer(Visit&, const BackupRequest&) {
  return failed("unfinished", "unfinished");
}
Result<Outcome> answer(Visit&, const DoctorRequest&) {
  return failed("unfinished", "unfinished");
}
}  // namespace grid::actors
