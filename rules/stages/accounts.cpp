#include "rules/stages/accounts.hpp"

#include <fmt/core.h>
#include "rules/policy/models.hpp"
#include "rules/policy/roles.hpp"

namespace grid::rules {
namespace {

/// After so long, an account that has named no time is tried again.
constexpr std::chrono::minutes unnamed_pause{15};

std::string paused_name(const std::string& model) {
  return model.empty() ? "default" : model;
}

Time time_under(const std::map<std::string, Time>& times, const std::string& key) {
  const auto found = times.find(key);
  return found == times.end() ? Time{} : found->second;
}

Time end_of_pause(const Workspace& workspace, const Account& account, const std::string& model) {
  const Time whole = time_under(workspace.paused_until, account.name);
  const auto models = workspace.paused_models.find(account.name);
  if (models == workspace.paused_models.end()) return whole;
  return std::max(whole, time_under(models->second, paused_name(model)));
}

/// When the account can take a run of the current card again. No time if it can now.
Time paused_for_card(Decision& decision, const Account& account, Role role) {
  const Workspace& workspace = decision.workspace();
  RunStarted run{.role = role};
  set_model(workspace, decision.card(), account, run);
  const Time end = end_of_pause(workspace, account, run.model);
  return end > decision.now() ? end : Time{};
}

}  // namespace

std::vector<const Account*> with_fallbacks(const Workspace& workspace, const std::string& name) {
  std::vector<const Account*> accounts;
  for (std::vector<std::string> left{name}; !left.empty();) {
    const Account* account = workspace.account(left.back());
    left.pop_back();
    if (account == nullptr || contains(accounts, account)) continue;
    accounts.push_back(account);
    left.insert(left.end(), account->fallback.rbegin(), account->fallback.rend());
  }
  return accounts;
}

Payer payer_for(Decision& decision, Role role) {
  Payer soonest;
  for (const Account* account :
       with_fallbacks(decision.workspace(), decision.card().settings().account)) {
    const Time until = paused_for_card(decision, *account, role);
    if (until == Time{}) return {account};
    if (soonest.account == nullptr || until < soonest.paused_until) soonest = {account, until};
  }
  return soonest;
}

bool pause_account(Decision& decision, const EndRun& ended, const RunStarted& run) {
  Time until = ended.resets_at;
  if (until <= decision.now()) {
    const auto accounts = with_fallbacks(decision.workspace(), decision.card().settings().account);
    if (accounts.empty() || accounts.back()->name == run.account) return false;
    until = decision.now() + unnamed_pause;
  }
  const std::string model = ended.limits_one_model ? paused_name(run.model) : "";
  decision.emit({StreamKind::workspace}, AccountPaused{run.account, until, model});
  if (const Payer next = payer_for(decision, run.role);
      next.account != nullptr && next.paused_until == Time{})
    decision.emit(WarningRaised{
        {fmt::format("The account {} takes over from {}.", next.account->name, run.account)}});
  return true;
}

bool resume_accounts(Decision& decision) {
  const Card& card = decision.card();
  std::vector<std::string> paused;
  for (const Account* account : with_fallbacks(decision.workspace(), card.settings().account)) {
    if (paused_for_card(decision, *account, role_in(card)) != Time{})
      paused.push_back(account->name);
  }
  for (const std::string& name : paused)
    decision.emit({StreamKind::workspace}, AccountResumed{name});
  return !paused.empty();
}

}  // namespace grid::rules
