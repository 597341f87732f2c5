// Keeping the log safe: backups, checks and repair.

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/commands.hpp"
#include "cli/commands/server.hpp"
#include "cli/render/audit.hpp"
#include "cli/syntax/values.hpp"

namespace grid::cli {
namespace {

Result<Exit> repair_log(Context& context) {
  Client& client = context.client;
  const ServerStatus before = GRID_TRY(stop_daemon(context, {}));
  GRID_TRY(client.go_offline());
  const auto repair =
      client.call<Repair>(RepairRequest{}, {.outlet = context.progress("Repairing")});
  client.go_online();
  // Or its agents would finish with nobody to take their cards on.
  if (before.running) {
    const auto restarted = client.call<ServerStatus>(ServerStatusRequest{});
    if (!restarted)
      context.console.warn("the daemon did not start again: " + restarted.error().message);
  }
  GRID_TRY(repair);
  return context.answer(*repair, render_repair(*repair, context.console.style()));
}

/// A log that cannot be opened is a finding like any other.
Result<Checkup> examine(Context& context) {
  auto checkup =
      context.client.call<Checkup>(DoctorRequest{}, {.outlet = context.progress("Checking")});
  if (checkup || checkup.error().kind != ErrorKind::damaged) return checkup;
  return Checkup{{{"log", Health::damaged, checkup.error().message, checkup.error().hint}}};
}

}  // namespace

Result<Exit> back_up(Context& context) {
  const BackupRequest request{GRID_TRY(absolute_path(context.arguments.operand(0)))};
  const auto backup =
      GRID_TRY(context.client.call<Backup>(request, {.outlet = context.progress("Copying")}));
  return context.answer(backup, fmt::format("Backed up {} to {}.\n", counted(backup.seq, "event"),
                                            safe_line(backup.folder)));
}

Result<Exit> run_doctor(Context& context) {
  if (context.arguments.is_on("repair")) return repair_log(context);
  const Checkup checkup = GRID_TRY(examine(context));
  context.answer(checkup, render_checkup(checkup, context.console.layout()));
  Health worst = Health::ok;
  for (const Diagnosis& found : checkup.checks) worst = std::max(worst, found.health);
  if (worst == Health::damaged) return Exit::damaged;
  return worst == Health::failed ? Exit::failed : Exit::done;
}

}  // namespace grid::cli
