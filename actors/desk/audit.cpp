#include "actors/desk/visit.hpp"

namespace grid::actors {

Result<Outcome> answer(Visit&, const ExportRequest&) {
  return failed("unfinished", "unfinished");
}
Result<Outcome> answer(Visit&, const VerifyRequest&) {
  return failed("unfinished", "unfinished");
}
Result<Outcome> answer(Visit&, const SealRequest&) {
  return failed("unfinished", "unfinished");
}
Result<Outcome> answer(Visit&, const KeyRequest&) {
  return failed("unfinished", "unfinished");
}
}  // namespace grid::actors
