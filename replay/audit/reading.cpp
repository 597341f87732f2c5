#include "replay/audit/reading.hpp"

namespace grid::replay::audit {

Result<Verified> verify_export(const VerifyExportRequest&, const Outlet&) {
  return failed("unfinished", "unfinished");
}
Result<> import_export(const fs::path&, const fs::path&, const Outlet&) {
  return failed("unfinished", "unfinished");
}
}  // namespace grid::replay::audit
