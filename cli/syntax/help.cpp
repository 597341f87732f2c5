#include "cli/syntax/help.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/render/table.hpp"

namespace grid::cli {
namespace {

constexpr std::string_view about_refs =
    "REF is a card's number, its file's name, its mission id, or the start of its slug.\n";

constexpr std::array daily_commands{"init",   "run",   "status",  "digest",  "watch",
                                    "board",  "land",  "stop",    "approve", "request-changes",
                                    "answer", "retry", "recheck", "reject"};
/// Of a command that starts or resumes a mission.
constexpr std::array daily_flags{"body-file",  "attach",  "dry-run",  "budget", "mode",
                                 "difficulty", "account", "delivery", "detach", "timeout"};

std::string section(std::string_view heading, std::string_view content, Style style) {
  return "\n" + style.paint(Tone::strong, heading) + "\n" + indented(content, "  ");
}

std::string long_form(const Flag& flag) {
  return fmt::format("--{}{}{}", flag.name, flag.is_switch() ? "" : " ", flag.value);
}

std::string flag_list(const std::vector<Flag>& flags, Style style) {
  std::vector<Row> rows;
  for (const Flag& flag : flags) {
    const std::string letter = flag.letter == '\0' ? "" : fmt::format("-{}, ", flag.letter);
    rows.push_back({{letter + long_form(flag), Tone::accent}, {std::string(flag.help)}});
  }
  return render_table(rows, style);
}

std::string command_list(const std::vector<const Command*>& commands, Style style) {
  constexpr std::size_t name_columns = 21;  // So that the lists of all topics line up.
  std::vector<Row> rows;
  for (const Command* command : commands) {
    rows.push_back(
        {{padded(command->name, name_columns), Tone::accent}, {std::string(command->summary)}});
  }
  return render_table(rows, style);
}

std::string overview(Style style, Extent extent) {
  std::string page =
      "Grid runs coding agents across a board of cards, and can say what happened and why.\n";
  page += section("Usage", "gridctl COMMAND [flags]", style);
  std::vector<const Command*> topic;
  for (const Command& command : all_commands()) {
    if (extent == Extent::daily && !contains(daily_commands, command.name)) continue;
    if (!topic.empty() && topic.back()->topic != command.topic) {
      page += section(topic.back()->topic, command_list(topic, style), style);
      topic.clear();
    }
    topic.push_back(&command);
  }
  page += section(topic.back()->topic, command_list(topic, style), style);
  page += section("Flags of every command", flag_list(global_flags(), style), style);
  page += section("Example", find_command("run")->example, style);
  if (extent == Extent::all) return page;
  return page + "\nCards, schedules, budgets, history and the rest: gridctl help --all\n";
}

std::string group_page(std::string_view group, Style style) {
  const std::vector<const Command*> commands = commands_in(group);
  const std::string page =
      section("Usage", fmt::format("gridctl {} COMMAND [flags]", group), style) +
      section("Commands", command_list(commands, style), style) +
      section("Example", commands.front()->example, style);
  return page.substr(1);
}

std::string own_flags(const Command& command, Style style, Extent extent) {
  std::vector<Flag> flags = command.flags;
  const auto is_policy = [](const Flag& flag) { return flag.name == "preset"; };
  if (extent == Extent::all || std::none_of(flags.begin(), flags.end(), is_policy))
    return flag_list(flags, style);
  const auto more =
      std::erase_if(flags, [](const Flag& flag) { return !contains(daily_flags, flag.name); });
  return flag_list(flags, style) +
         fmt::format("{} more: gridctl help {} --all\n", more, command.name);
}

std::string command_page(const Command& command, Style style, Extent extent) {
  std::string page = std::string(command.summary) + ".\n";
  page += section("Usage", usage_of(command), style);

  std::string details = indented(command.details, "");
  if (!command.operands.empty() && command.operands.front().name == "REF") details += about_refs;
  if (!details.empty()) page += "\n" + indented(details, "  ");

  if (const auto members = commands_in(command.name); !members.empty())
    page += section("Commands", command_list(members, style), style);
  if (!command.flags.empty()) page += section("Flags", own_flags(command, style, extent), style);
  page += section("Flags of every command", flag_list(global_flags(), style), style);
  return page + section("Example", command.example, style);
}

}  // namespace

std::string shortest_form(const Flag& flag) {
  return flag.letter == '\0' ? long_form(flag) : fmt::format("-{} {}", flag.letter, flag.value);
}

std::string usage_of(const Command& command) {
  std::string usage = fmt::format("gridctl {}", command.name);
  for (const Operand& operand : command.operands) {
    const std::string name(operand.name);
    usage += operand.is_optional() ? " [" + name + "]" : " " + name;
    if (operand.is_repeated()) usage += "...";
  }
  bool has_more = false;
  for (const Flag& flag : command.flags) {
    if (flag.is_required) usage += " " + shortest_form(flag);
    has_more = has_more || !flag.is_required;
  }
  return has_more ? usage + " [flags]" : usage;
}

Result<std::string> help_page(std::string_view name, Style style, Extent extent) {
  if (name.empty()) return overview(style, extent);
  if (const Command* command = find_command(name)) return command_page(*command, style, extent);
  if (commands_in(name).empty()) return unknown_command(name);
  return group_page(name, style);
}

}  // namespace grid::cli
