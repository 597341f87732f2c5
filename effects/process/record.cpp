#include "effects/process/record.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::size_t sector = 512;
constexpr std::size_t tree_offset = 0;
constexpr std::size_t exit_offset = sector;
constexpr std::size_t token_offset = 2 * sector;

/// In the order of JobExit::How.
constexpr std::array<std::string_view, 5> how_names = {"exited", "stopped", "timed-out",
                                                       "not-started", "lost"};

/// A line of fields between tabs, padded to a sector.
std::string entry_of(const std::vector<std::string>& fields) {
  std::string entry = join(fields, "\t");
  entry.resize(sector - 1, ' ');
  return entry + '\n';
}

bool write_at(int file, std::size_t offset, const std::string& entry) {
  return ::pwrite(file, entry.data(), entry.size(), static_cast<off_t>(offset)) ==
         static_cast<ssize_t>(entry.size());
}

template <class Number>
Number number_in(std::string_view field) {
  return static_cast<Number>(parse_count(trim(field)).value_or(0));
}

std::optional<TreeIdentity> parse_tree(std::string_view entry) {
  const auto fields = split(entry, '\t');
  if (fields.size() != 6) return std::nullopt;
  return TreeIdentity{
      .boot = std::string(fields[0]),
      .supervisor = {number_in<pid_t>(fields[1]), number_in<std::uint64_t>(fields[2])},
      .program = {number_in<pid_t>(fields[3]), number_in<std::uint64_t>(fields[4])},
      .mark = number_in<std::uint64_t>(fields[5])};
}

std::optional<JobExit> parse_exit(std::string_view entry) {
  const auto fields = split(entry, '\t');
  const auto* how = std::find(how_names.begin(), how_names.end(), fields[0]);
  const bool has_usage = fields.size() == 6;  // That of an earlier release has none.
  if ((fields.size() != 4 && !has_usage) || how == how_names.end()) return std::nullopt;
  return JobExit{.how = static_cast<JobExit::How>(how - how_names.begin()),
                 .status = number_in<int>(fields[1]),
                 .took = Duration(number_in<Duration::rep>(fields[2])),
                 .problem = valid_utf8(trim(fields.back())),
                 .cpu = Duration(has_usage ? number_in<Duration::rep>(fields[3]) : 0),
                 .memory = has_usage ? number_in<std::uint64_t>(fields[4]) : 0};
}

}  // namespace

std::string blank_record(std::string_view token) {
  return entry_of({}) + entry_of({}) + std::string(token);
}

JobRecord read_record(int file) {
  ::lseek(file, 0, SEEK_SET);
  const std::string bytes = read_all(file).value_or("");
  if (bytes.size() < token_offset) return {};
  const std::string_view text = bytes;
  return {.tree = parse_tree(text.substr(tree_offset, sector)),
          .exit = parse_exit(text.substr(exit_offset, sector)),
          .token = bytes.substr(token_offset)};
}

bool write_entry(int file, const TreeIdentity& tree) {
  using std::to_string;
  return write_at(
      file, tree_offset,
      entry_of({tree.boot, to_string(tree.supervisor.pid), to_string(tree.supervisor.start),
                to_string(tree.program.pid), to_string(tree.program.start), to_string(tree.mark)}));
}

bool write_entry(int file, const JobExit& exit) {
  const std::string how(how_names[static_cast<std::size_t>(exit.how)]);
  return write_at(file, exit_offset,
                  entry_of({how, std::to_string(exit.status), std::to_string(exit.took.count()),
                            std::to_string(exit.cpu.count()), std::to_string(exit.memory),
                            one_line(exit.problem)}));
}

}  // namespace grid
