#include "effects/agents/acp/permissions.hpp"
#include "effects/agents/command_lines.hpp"
#include "effects/agents/login/settings_files.hpp"
#include "effects/platform/paths.hpp"
#include "effects/process/handover.hpp"

namespace grid {
namespace {

/// Of opencode's rules the last that matches counts.
using Rules = nlohmann::ordered_json;

void put_last(Rules& rules, const std::string& key, Rules value) {
  rules.erase(key);
  rules[key] = std::move(value);
}

/// What the project denies stays denied.
Rules reading_commands(const Rules& projects) {
  if (projects == "deny") return projects;
  Rules rules = {{"*", "deny"}};
  for (const std::string_view command : acp::reading_commands)
    rules[std::string(command) + " *"] = "allow";
  for (const char* writing : {"*>*", "*--output*"}) rules[writing] = "deny";
  for (const auto& rule : projects.items()) {
    if (rule.value() == "deny" && rule.key() != "*") put_last(rules, rule.key(), "deny");
  }
  return rules;
}

/// With a file, its `read` tool brings the instructions of that folder from the worktree.
void deny_reading(Rules& rules, const std::string& folder) {
  Rules reading = rules.value("read", Rules::object());
  if (!reading.is_object()) reading = {{"*", reading}};
  put_last(reading, "*" + folder + "/*", "deny");
  put_last(rules, "read", reading);
}

/// opencode asks for no permission unless it is told to, and gives up its turn when it is refused
/// one.
std::string opencode_permissions(const acp::Errand& errand, const Guidance& guidance) {
  Rules rules = parse_settings(guidance.opencode_permissions);
  for (const char* tool : {"webfetch", "websearch"}) {
    if (!errand.may_fetch) put_last(rules, tool, "deny");
    if (!rules.contains(tool) && !rules.contains("*")) rules[tool] = "allow";
  }
  for (const std::string& folder : guidance.changed_folders) deny_reading(rules, folder);
  if (!errand.may_act) {
    put_last(rules, "edit", "deny");
    rules.emplace("external_directory", "allow");
    put_last(rules, "bash", reading_commands(rules.value("bash", Rules())));
  }
  return rules.dump(-1, ' ', false, Rules::error_handler_t::replace);
}

}  // namespace

void add_acp_client(Program& program, const Account& account, const AgentOrder& order) {
  const bool acts = order.access == Access::act;
  const bool is_told = order.resumes.empty() && !order.guidance.instructions.empty();
  const acp::Errand errand{
      .may_act = acts,
      .may_fetch = account.network && (acts || may_search_web(account, order)),
      .model = order.model,
      .effort = order.effort ? std::string(name_of(*order.effort)) : "",
      .resumes = order.resumes,
      .cap_micros = order.cap ? std::max<std::int64_t>(order.cap->micros, 1) : 0,
      .earlier_micros = order.earlier_cost.micros,
      .instructions = is_told ? order.guidance.file() : ""};
  program.argv.insert(program.argv.begin(), {os::program_folder() / supervisor_name,
                                             std::string(acp::client_mode), encode_errand(errand)});

  program.environment["OPENCODE_PERMISSION"] = opencode_permissions(errand, order.guidance);
  // It would start the MCP servers that an earlier run has put in the worktree.
  program.environment.emplace("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
}

}  // namespace grid
