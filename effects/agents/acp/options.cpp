#include "effects/agents/acp/permissions.hpp"
#include "effects/agents/command_lines.hpp"
#include "effects/process/handover.hpp"
#include "events/home.hpp"
#include "events/json.hpp"

namespace grid {
namespace {

/// opencode asks for no permission unless it is told to, and gives up its turn when it is refused
/// one. Of its rules the last that matches counts.
std::string opencode_permissions(const acp::Errand& errand) {
  const std::string web = errand.may_fetch ? R"("allow")" : R"("deny")";
  std::string rules = R"({"webfetch":)" + web + R"(,"websearch":)" + web;
  if (errand.may_act) return rules + "}";
  rules += R"(,"edit":"deny","external_directory":"allow","bash":{"*":"deny")";
  for (const std::string_view command : acp::reading_commands) {
    rules += "," + json_string(std::string(command) + " *") + R"(:"allow")";
  }
  return rules + R"(,"*>*":"deny","*--output*":"deny"}})";
}

std::string instructions_in(const fs::path& worktree) {
  for (const char* name : {"AGENTS.md", "CLAUDE.md"}) {
    if (has_file(worktree, name)) return worktree / name;
  }
  return {};
}

}  // namespace

void add_acp_client(Program& program, const Account& account, const AgentOrder& order) {
  const bool acts = order.access == Access::act;
  const acp::Errand errand{
      .may_act = acts,
      .may_fetch = account.network && (acts || may_search_web(account, order)),
      .model = order.model,
      .effort = order.effort ? std::string(name_of(*order.effort)) : "",
      .resumes = order.resumes,
      .cap_micros = order.cap ? std::max<std::int64_t>(order.cap->micros, 1) : 0,
      .earlier_micros = order.earlier_cost.micros,
      .instructions = order.resumes.empty() ? instructions_in(order.worktree) : ""};
  program.argv.insert(program.argv.begin(), {program_folder() / supervisor_name,
                                             std::string(acp::client_mode), encode_errand(errand)});

  program.environment["OPENCODE_PERMISSION"] = opencode_permissions(errand);
  // It would run the plugins that an earlier run has put in the worktree.
  program.environment.emplace("OPENCODE_DISABLE_PROJECT_CONFIG", "1");
}

}  // namespace grid
