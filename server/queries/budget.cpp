// What has been spent, what may still be, and what a mission is likely to cost.

#include <fmt/core.h>

#include <algorithm>

#include "events/support/text.hpp"
#include "rules/policy/models.hpp"
#include "rules/policy/options.hpp"
#include "rules/queries/launch.hpp"
#include "rules/queries/missions.hpp"
#include "rules/stages/budget.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Time present(const RequestContext& context) {
  return context.is_present() ? now() : context.world.time();
}

Allowance allowance_of(const rules::Budget& budget) {
  Allowance allowance{
      .scope = budget.scope, .spent_usd = budget.spent, .reserved_usd = budget.reserved};
  if (budget.limit.micros > 0) allowance.limit_usd = budget.limit;
  return allowance;
}

/// That of the card, or with none, the limit that a new mission would get.
Result<rules::Budget> mission_budget(const RequestContext& context, ProjectId project,
                                     CardId card) {
  if (card != 0) {
    rules::Decision decision(context.world, card, present(context));
    return rules::family_budget(decision);
  }
  const Settings settings = context.world.project(project)->settings.value_or(Settings{});
  const ShellSettings shell = GRID_TRY(shell_settings(context.request.variables));
  return rules::Budget{.limit = rules::override_settings(settings, shell, {}).budget_limit};
}

Result<std::vector<Allowance>> allowances(const RequestContext& context, ProjectId project,
                                          CardId card) {
  rules::Decision decision(context.world, 0, present(context));
  std::vector<Allowance> all;
  if (project != 0) {
    all.push_back(allowance_of(GRID_TRY(mission_budget(context, project, card))));
    all.push_back(allowance_of(rules::monthly_budget(decision, project)));
  }
  all.push_back(allowance_of(rules::monthly_budget(decision, 0)));
  all.push_back(allowance_of(rules::daily_budget(decision)));
  return all;
}

void add(std::optional<Money>& sum, std::int64_t micros) {
  sum = Money{sum.value_or(Money{}).micros + micros};
}

void add(Expense& expense, const Usage& usage, Duration took) {
  ++expense.runs;
  expense.took += took;
  if (usage.cost_usd) {
    add(expense.cost_usd, usage.cost_usd->micros);
  } else {
    ++expense.unknown;
  }
  expense.tokens.input += usage.tokens.input;
  expense.tokens.cached_input += usage.tokens.cached_input;
  expense.tokens.output += usage.tokens.output;
}

template <class Key>
std::vector<Expense> dearest_first(const std::map<Key, Expense>& expenses) {
  std::vector<Expense> list;
  for (const auto& entry : expenses) list.push_back(entry.second);
  std::stable_sort(list.begin(), list.end(), [](const Expense& one, const Expense& other) {
    return one.cost_usd.value_or(Money{}).micros > other.cost_usd.value_or(Money{}).micros;
  });
  return list;
}

/// Sums up the runs that it is shown.
class Accounts {
 public:
  /// With `by_family`, a masterplan's line includes its subcards.
  Accounts(const RequestContext& context, ProjectId project, bool by_family)
      : context_(context), project_(project), by_family_(by_family) {}

  Result<bool> read(const Record& record) {
    if (record.seq > context_.world.seq()) return false;
    const rules::Card* card = context_.world.card(record.card);
    if (card == nullptr || (project_ != 0 && card->project != project_)) return true;
    if (const auto* started = record.event.as<RunStarted>()) live_[started->run] = record;
    if (const auto* ended = record.event.as<RunEnded>()) {
      const Record start = GRID_TRY(take_start(ended->run, record.time));
      enter(*card, start.event.get<RunStarted>(), *ended, record.time - start.time);
    }
    return true;
  }

  void fill(BudgetView& view) const {
    view.total = total_;
    view.by_card = dearest_first(by_card_);
    view.by_role = dearest_first(by_role_);
    view.by_model = dearest_first(by_model_);
    view.by_account = dearest_first(by_account_);
    if (saved_) view.saved_usd = Money{std::max<std::int64_t>(saved_->micros, 0)};
  }

 private:
  /// A run may have begun before the records that are read.
  Result<Record> take_start(RunId run, Time ended) {
    if (auto known = live_.extract(run)) return std::move(known.mapped());
    return GRID_TRY(context_.log.find_run(run))
        .value_or(Record{.time = ended, .event = RunStarted{}});
  }

  void enter(const rules::Card& card, const RunStarted& started, const RunEnded& ended,
             Duration took) {
    const rules::Card& owner = by_family_ ? *context_.world.card(card.head()) : card;
    const std::string role(name_of(ended.role));
    std::string model = started.model.empty() ? ended.model : started.model;
    if (model.empty()) model = "default of " + started.account;
    add(total_, ended.usage, took);
    add(by_card_.try_emplace(owner.id, Expense{owner.title, owner.id}).first->second, ended.usage,
        took);
    add(by_role_.try_emplace(role, Expense{role}).first->second, ended.usage, took);
    add(by_model_.try_emplace(model, Expense{model}).first->second, ended.usage, took);
    add(by_account_.try_emplace(started.account, Expense{started.account}).first->second,
        ended.usage, took);
    count_saving(card, started, ended.usage.tokens);
  }

  /// The same tokens at the prices of the model that the run would have had without routing.
  void count_saving(const rules::Card& card, const RunStarted& run, const Tokens& tokens) {
    const Account* account = context_.world.workspace().account(run.account);
    if (account == nullptr) return;
    Settings unrouted = card.settings();
    unrouted.dynamic_routing = false;
    const std::string model =
        rules::choose_model(unrouted, *account, Difficulty::normal, card.options.pins, run.stage)
            .model;
    const auto without = rules::price_of(*account, model, tokens);
    const auto with = rules::price_of(*account, run.model, tokens);
    if (without && with) add(saved_, without->micros - with->micros);
  }

  const RequestContext& context_;
  ProjectId project_;
  bool by_family_;
  std::map<RunId, Record> live_;
  Expense total_{.name = "total"};
  std::map<CardId, Expense> by_card_;
  std::map<std::string, Expense> by_role_;
  std::map<std::string, Expense> by_model_;
  std::map<std::string, Expense> by_account_;
  std::optional<Money> saved_;
};

/// Of the card and its subcards, or with none, of this month, unless `since` says otherwise.
Result<> add_expenses(BudgetView& view, const RequestContext& context, ProjectId project,
                      CardId card, std::optional<Moment> since) {
  Accounts accounts(context, card == 0 ? project : 0, /*by_family=*/card == 0);
  const auto read = [&](const Record& record) { return accounts.read(record); };
  if (since) {
    view.since = GRID_TRY(context.time_of(*since));
  } else if (card == 0) {
    view.since = rules::month_of(present(context));
    since = Moment{.time = view.since - Duration{1}};
  }
  const Seq after = since ? GRID_TRY(context.seq_of(*since)) : 0;
  GRID_TRY(card != 0 ? context.log.scan_cards(context.world.card(card)->family(), after, read)
                     : context.log.scan(after, read, store::Detail::for_folding));
  accounts.fill(view);
  return {};
}

Result<std::vector<Estimate>> estimates(const RequestContext& context, ProjectId project,
                                        const std::string& goal) {
  std::vector<Route> routes{Route::simple, Route::flow, Route::pipeline};
  if (!goal.empty()) {
    Settings settings;
    if (project != 0) settings = context.world.project(project)->settings.value_or(Settings{});
    routes = {GRID_TRY(rules::plan_launch({goal}, settings, {})).mission.route};
  }
  return rules::estimates_for(context.world, project, routes);
}

/// 0 is the workspace.
Result<ProjectId> scope_of(const RequestContext& context, const BudgetRequest& ask, CardId card) {
  if (card != 0) return context.world.card(card)->project;
  if (ask.of_workspace) return ProjectId{0};
  // The workspace's spending is never reset by a mere choice of folder.
  if (ask.verb == BudgetVerb::reset) return context.project();
  return GRID_TRY(context.project_if_any()).value_or(0);
}

/// The last event before each period.
Result<std::vector<Seq>> starts_of(const RequestContext& context, const SpendingRequest& ask) {
  constexpr std::size_t most_periods = 400;
  std::vector<Seq> starts;
  if (ask.starts.size() <= most_periods) {
    for (const Moment& start : ask.starts) starts.push_back(GRID_TRY(context.seq_of(start)));
  }
  if (!starts.empty() && std::is_sorted(starts.begin(), starts.end())) return starts;
  return bad_input("bad_periods", "those are no periods",
                   fmt::format("give from 1 to {} `starts`, the earliest first", most_periods));
}

}  // namespace

Expense spent_on(const RequestContext& context, const std::vector<CardId>& cards, Seq after) {
  Expense total{.name = "total"};
  for (const CardId id : cards) {
    for (const rules::EndedRun& run : context.world.card(id)->ended_runs) {
      if (run.seq > after) add(total, run.usage, run.took);
    }
  }
  return total;
}

Result<Outcome> answer(RequestContext& context, const SpendingRequest& ask) {
  const std::vector<Seq> starts = GRID_TRY(starts_of(context, ask));
  const ProjectId project = GRID_TRY(context.project_if_any()).value_or(0);
  Spending spending{std::vector<Expense>(starts.size()), GRID_TRY(allowances(context, project, 0))};
  context.world.each_label([&](const rules::Label& label) {
    if (label.last_seq <= starts.front() || (project != 0 && label.project != project)) return;
    const auto card = context.world.peek(label.id);
    for (const rules::EndedRun& run : card->ended_runs) {
      const auto begun = std::lower_bound(starts.begin(), starts.end(), run.seq) - starts.begin();
      if (begun > 0)
        add(spending.periods[static_cast<std::size_t>(begun - 1)], run.usage, run.took);
    }
  });
  return spending;
}

Result<Outcome> answer(RequestContext& context, const BudgetRequest& ask) {
  const CardId card = ask.ref.empty() ? 0 : GRID_TRY(context.card_named(ask.ref));
  const ProjectId project = GRID_TRY(scope_of(context, ask, card));
  if (project != 0) GRID_TRY(context.require_settings(project));
  if (ask.verb == BudgetVerb::reset) GRID_TRY(context.submit(project, 0, {ResetBudget{project}}));

  BudgetView view{.month = format_time(present(context)).substr(0, std::size("2026-12") - 1)};
  view.allowances = GRID_TRY(allowances(context, project, card));
  if (ask.verb == BudgetVerb::estimate) {
    view.estimates = GRID_TRY(estimates(context, project, ask.goal));
  } else {
    GRID_TRY(add_expenses(view, context, project, card, ask.since));
  }
  return view;
}

}  // namespace grid::server
