#include "effects/process/handover.hpp"

#include <fcntl.h>

#include "effects/platform/paths.hpp"
#include "effects/platform/processes.hpp"
#include "effects/process/child.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// An order is these fields, the arguments, then each variable's name and value, all between
/// null bytes, and last any trip. The format guards against a supervisor of another release beside
/// a running daemon.
enum Field : std::size_t {
  format,
  detached,
  stopped,
  merge_output,
  turn_file,
  turn_capacity,
  turn_shares,
  turn_overdue,
  folder,
  deadline,
  trip_bytes,
  argument_count,
  first_argument,
};
constexpr std::string_view current_format = "3";

/// The supervisor works in the root folder, so that it keeps no other in use.
std::string from_root(const fs::path& path) {
  std::error_code ignored;
  return fs::absolute(path.empty() ? "." : path, ignored);
}

}  // namespace

std::string encode_order(const Order& order) {
  const Program& program = order.spec.program;
  const Turn& turn = order.spec.turn;
  std::vector<std::string> fields(first_argument);
  fields[format] = current_format;
  fields[detached] = order.detached ? "yes" : "";
  fields[stopped] = order.stopped ? "yes" : "";
  fields[merge_output] = order.spec.merge_output ? "yes" : "";
  fields[turn_file] = turn.file.empty() ? "" : from_root(turn.file);
  fields[turn_capacity] = std::to_string(turn.capacity);
  fields[turn_shares] = std::to_string(turn.shares);
  fields[turn_overdue] = std::to_string(turn.overdue.count());
  fields[folder] = from_root(program.folder);
  fields[deadline] = std::to_string(program.deadline.count());
  fields[trip_bytes] = std::to_string(order.spec.trip.size());
  fields[argument_count] = std::to_string(program.argv.size());
  fields.insert(fields.end(), program.argv.begin(), program.argv.end());
  for (const auto& [name, value] : program.environment) fields.insert(fields.end(), {name, value});
  return join(fields, std::string_view("\0", 1)) + order.spec.trip;
}

Result<Order> decode_order(std::string_view bytes) {
  std::vector<std::string_view> fields = split(bytes, '\0');
  const auto trip_size = fields.size() > trip_bytes ? parse_count(fields[trip_bytes]) : 0;
  const std::size_t trip_start = bytes.size() - std::min(trip_size.value_or(0), bytes.size());
  fields = split(bytes.substr(0, trip_start), '\0');
  const bool known = fields.size() > first_argument && fields[format] == current_format;
  const auto count = known ? parse_count(fields[argument_count]) : std::nullopt;
  if (!count || *count > fields.size() - first_argument) {
    return bad_input("bad_order", "this program is only for Grid's daemon to start");
  }

  const Turn turn{.file = fields[turn_file],
                  .capacity = parse_count(fields[turn_capacity]).value_or(1),
                  .shares = parse_count(fields[turn_shares]).value_or(1),
                  .overdue = Duration(parse_count(fields[turn_overdue]).value_or(0))};
  Order order{.spec = {.merge_output = !fields[merge_output].empty(), .turn = turn},
              .detached = !fields[detached].empty(),
              .stopped = !fields[stopped].empty()};
  order.spec.trip = bytes.substr(trip_start);
  Program& program = order.spec.program;
  program.folder = fields[folder];
  program.deadline = Duration(parse_count(fields[deadline]).value_or(0));
  std::size_t next = first_argument;
  while (program.argv.size() < *count) program.argv.emplace_back(fields[next++]);
  for (; next + 1 < fields.size(); next += 2) {
    program.environment.emplace(fields[next], fields[next + 1]);
  }
  return order;
}

SupervisorFiles SupervisorFiles::inherited() {
  return {
      .input = Fd(3), .out = Fd(4), .err = Fd(5), .record = Fd(6), .lock = Fd(7), .gate = Fd(8)};
}

Result<fs::path> supervisor_program() {
  fs::path executable = os::program_folder() / supervisor_name;
  if (is_there(executable)) return executable;
  return failed("no_supervisor", executable.string() + " is missing",
                "install Grid again: its programs belong in one folder");
}

Result<> run_supervisor(const fs::path& place, const Order& order, const SupervisorFiles& files) {
  const fs::path executable = GRID_TRY(supervisor_program());
  const Fd encoded = GRID_TRY(os::memory_file(encode_order(order)));
  const Fd null = GRID_TRY(open_file("/dev/null", O_WRONLY));
  const Program supervisor{.argv = {std::string(supervisor_name), from_root(place)}, .folder = "/"};
  const std::vector<int> descriptors = {
      encoded.get(),      null.get(),       null.get(),
      files.input.get(),  files.out.get(),  files.err.get(),
      files.record.get(), files.lock.get(), files.gate ? files.gate.get() : null.get()};
  reap(GRID_TRY(os::spawn(executable, supervisor, descriptors)));
  return {};
}

}  // namespace grid
