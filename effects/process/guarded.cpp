// A guarded command is a job whose files are all in memory, since nobody adopts it.

#include <fcntl.h>
#include <sys/file.h>

#include "effects/process/child.hpp"
#include "effects/process/handover.hpp"
#include "effects/process/output.hpp"
#include "effects/process/tree.hpp"

namespace grid {
namespace {

std::string all_output(const Fd& file, Channel channel) {
  std::uint64_t cursor = 0;
  return read_output(file.get(), channel, cursor);
}

Result<Finished> outcome_in(const SupervisorFiles& files) {
  const JobRecord record = read_record(files.record.get());
  if (!record.tree) {
    return failed("no_supervisor", "the supervisor ended before it took the command",
                  "restart the daemon if Grid was updated");
  }
  const JobExit exit = record.exit ? *record.exit : end_lost_job(*record.tree);
  if (exit.how == JobExit::How::not_started) return failed("not_started", exit.problem);

  Finished finished{.status = exit.status,
                    .timed_out = exit.how == JobExit::How::timed_out,
                    .out = all_output(files.out, Channel::out),
                    .err = all_output(files.err, Channel::err),
                    .truncated = output_was_cut(files.out.get(), Channel::out) ||
                                 output_was_cut(files.err.get(), Channel::err)};
  if (exit.how == JobExit::How::lost || exit.how == JobExit::How::stopped) {
    finished.status = 128 + SIGKILL;
  }
  if (!exit.problem.empty()) finished.err += "\n" + exit.problem + "\n";
  return finished;
}

}  // namespace

Result<Finished> run_guarded(const Program& program, const fs::path& lock) {
  GRID_TRY(check_program(program));
  if (lock.has_parent_path()) GRID_TRY(make_folder(lock.parent_path()));
  SupervisorFiles files;
  files.lock = GRID_TRY(open_locked(lock, O_RDWR | O_CREAT, LOCK_EX));
  files.input = GRID_TRY(os::memory_file(program.input));
  files.out = GRID_TRY(os::memory_file(""));
  files.err = GRID_TRY(os::memory_file(""));
  files.record = GRID_TRY(os::memory_file(blank_record("")));
  GRID_TRY(run_supervisor(lock, {.spec = {.program = program}}, files));
  return outcome_in(files);
}

void await_guarded(const fs::path& lock) {
  std::ignore = open_locked(lock, O_RDONLY, LOCK_SH);
}

}  // namespace grid
