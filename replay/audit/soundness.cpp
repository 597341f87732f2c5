#include "replay/audit/soundness.hpp"

namespace grid::replay::audit {

Result<Verified> verify_log(const store::Log&, Seq, const Outlet&) {
  return failed("unfinished", "unfinished");
}
}  // namespace grid::replay::audit
