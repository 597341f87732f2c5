#include "replay/audit/export.hpp"

#include "replay/audit/job.hpp"

namespace grid::replay::audit {
namespace {

Result<std::uint64_t> write(Job& job) {
  switch (job.order.format) {
    case ExportFormat::csv:
      return write_csv(job);
    case ExportFormat::html:
      return write_html(job);
    case ExportFormat::jsonl:
      break;
  }
  return write_jsonl(job);
}

}  // namespace

Result<Exported> export_log(const store::Log& log, const rules::World& world, const Signer& signer,
                            const ExportOrder& order, const Outlet& outlet) {
  Job job(log, world, signer, order, outlet);
  const std::uint64_t events = GRID_TRY(write(job));
  GRID_TRY(job.flush());
  return Exported{.events = events, .partial = order.selection.is_partial()};
}

}  // namespace grid::replay::audit
