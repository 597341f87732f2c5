#include "effects/runs/agent_run.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cstring>
#include <mutex>

#include "effects/context/confinement.hpp"
#include "effects/context/remote/trips.hpp"
#include "effects/context/remote/workers.hpp"
#include "effects/context/whereabouts.hpp"
#include "effects/git/inspect.hpp"
#include "effects/git/screen/tokens.hpp"
#include "effects/runs/briefing.hpp"
#include "effects/runs/checkout_watch.hpp"
#include "effects/runs/launching.hpp"
#include "effects/runs/project_guidance.hpp"
#include "effects/runs/report_facts.hpp"
#include "effects/sandbox/agents_places.hpp"
#include "effects/sandbox/cure.hpp"
#include "effects/steps/product.hpp"
#include "events/support/digest.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// Times, ids and counts differ from one failure to the next, so digits are left out.
std::uint32_t signature_of(std::string failure) {
  std::erase_if(failure, [](char byte) { return byte >= '0' && byte <= '9'; });
  std::uint32_t signature = 0;
  std::memcpy(&signature, sha256({failure}).data(), sizeof signature);
  return signature | 1U;
}

class AgentRun final : public LiveRun {
 public:
  explicit AgentRun(EffectContext context)
      : context_(std::move(context)),
        run_(context_.card().run->intent),
        job_(job_of_run(context_)),
        stop_wanted_(context_.card().stopping) {}

  Proposal attend() override {
    Proposal proposal{EndRun{.run = run_.run}};
    auto& ended = proposal.action.edit<EndRun>();
    try {
      conclude(see_through(), proposal);
    } catch (const std::exception& bug) {
      job_->stop();
      ended.ending = Ending::not_started;
      ended.detail = proposal.blobs.quote("Grid failed:", bug.what());
    }
    return proposal;
  }

  News poll() override {
    const std::lock_guard lock(mutex_);
    if (!reader_ || has_ended_) return {.activity = std::exchange(unsaid_, {})};
    const std::string session = reader_->session();
    News news{.has_output = read_output()};
    news.activity = std::exchange(unsaid_, {});
    news.has_identity = !std::exchange(launch_was_said_, true) || reader_->session() != session;
    news.is_over = reader_->is_over();
    return news;
  }

  bool on_news(const Callback& callback) override {
    const std::lock_guard lock(mutex_);
    if (has_ended_) return true;
    if (reader_) return job_->on_output(callback);
    launch_callback_ = callback;
    return true;
  }

  Proposal observe() override {
    Proposal proposal;
    ObserveRun seen = identity(proposal.blobs);
    seen.last_activity = job_->was_started() ? job_->last_output() : Time{};
    if (!job_->hindrance().empty()) seen.last_activity = now();  // The silence is not its own.
    // Output that is recent enough spares the walk through the worktree.
    if (now() - seen.last_activity > context_.settings().runs.warn_after / 4) {
      const Time changed = git::last_change(context_.repo(), context_.working_folder());
      if (changed <= now()) seen.last_activity = std::max(seen.last_activity, changed);
    }
    proposal.action = std::move(seen);
    return proposal;
  }

  void stop() override {
    stop_wanted_ = true;
    if (job_->was_started()) job_->stop();
  }

  void launch_is_recorded() override { launch_is_known_ = true; }

 private:
  AgentOrder order() const {
    const auto effort = run_.inherits_effort ? std::nullopt : std::optional(run_.effort);
    const auto& conversation = context_.card().progress.of(run_.role).conversation;
    return {rules::access_of(context_.card(), run_.role),
            run_.model,
            effort,
            run_.resumes,
            run_.cap_usd,
            context_.working_folder(),
            conversation && !run_.resumes.empty() ? conversation->cost : Money{}};
  }

  std::optional<Money> conversation_cost() {
    const std::lock_guard lock(mutex_);
    return reader_ ? reader_->conversation_cost() : std::nullopt;
  }

  Program program_for(const AgentAccount& account, const AgentOrder& told) const {
    Program program = cards_agent(context_, account, told);
    Environment& variables = program.environment;
    variables["GRID_ROLE"] = name_of(run_.role);
    variables["GRID_STAGE"] = name_of(run_.stage);
    variables["GRID_TITLE"] = context_.card().title;
    variables["GRID_RUN"] = std::to_string(run_.run);
    variables["GRID_CONVERSATION"] = std::to_string(run_.conversation);
    variables["GRID_MODEL"] = run_.model;
    variables["GRID_EFFORT"] = run_.inherits_effort ? "" : name_of(run_.effort);
    if (rules::is_black_box(run_.role)) {
      variables["GRID_URL"] = server_url_for(context_);
      variables["GRID_BROWSER"] = runs_elsewhere(context_) ? "" : find_browser(variables["PATH"]);
    }
    program.deadline = context_.settings().runs.max;
    return program;
  }

  Result<> ready_to_look() {
    if (!server_answers(server_url_for(context_), std::chrono::seconds(10))) {
      refusal_ = Ending::server_gone;
      return failed("server_gone", "the dev server no longer answers");
    }
    return make_folder(context_.working_folder());
  }

  Result<JobSpec> spec_for(const AgentAccount& account, const AgentOrder& told,
                           Program program) const {
    if (runs_elsewhere(context_))
      return agents_trip(context_, run_.role, account, told, std::move(program));
    return JobSpec{GRID_TRY(confine_agent(context_, run_.role, account, told, std::move(program)))};
  }

  Result<> launch() {
    GRID_TRY(require_repository(context_.workspace(), context_.world(), context_.card().project));
    if (rules::is_black_box(run_.role)) GRID_TRY(ready_to_look());
    AgentAccount account = GRID_TRY(context_.workspace().settings.account(run_.account));
    const bool is_remote = runs_elsewhere(context_);
    if (is_remote) account.account.sandbox = Sandbox::bubblewrap;  // It needs none of its own.
    AgentOrder told = order();
    GRID_TRY(require_credentials(context_, account, told));
    told.deadline = context_.settings().runs.max;
    told.guidance = GRID_TRY(guidance_for(context_, run_.role, account));
    Program program = program_for(account, told);
    Prompt prompt = GRID_TRY(brief(context_));
    if (prompt.refusal) {
      refusal_ = prompt.refusal;
      return failed("prompt_too_large", describe_refusal(prompt));
    }
    program.input = std::move(prompt.text);
    if (is_remote) GRID_TRY(check_login(account, told.guidance, program.environment));
    const std::string version = is_remote ? "" : GRID_TRY(check_agent(account, told, program));
    // An adopter reads the output by this, whatever has become of the account by then.
    GRID_TRY(context_.once("kind", [&] { return std::string(name_of(account.account.kind)); }));
    remember_checkout(context_);
    GRID_TRY(job_->start(GRID_TRY(spec_for(account, told, std::move(program)))));
    const std::lock_guard lock(mutex_);
    version_ = version;
    return {};
  }

  /// As it was launched, whatever has become of its account.
  AccountKind kind() const {
    const std::string name = read_file(context_.folder() / "kind").value_or("");
    return parse_enum<AccountKind>(name, "kind").value_or(AccountKind::command);
  }

  void begin_reading(bool adopted) {
    const auto& conversation = context_.card().progress.of(run_.role).conversation;
    const AgentOrder told = order();
    const std::lock_guard lock(mutex_);
    reader_ = AgentReader::make(kind(), told, conversation ? conversation->tokens : Tokens{});
    if (launch_callback_) std::exchange(launch_callback_, {})();
    if (!adopted) return;
    read_output();
    unsaid_.clear();  // The last daemon has shown these.
  }

  sandbox::LentFiles lent_files() const {
    return sandbox::lent_files(agents_state(context_, run_.role));
  }

  void take_back_login(AgentResult& result) const {
    const sandbox::LentFiles lent = lent_files();
    lent.exchange();
    if (result.ending == Ending::bad_credentials && lent.was_overtaken()) {
      result.ending = Ending::passing_fault;
      result.detail = "Its login was renewed elsewhere meanwhile.\n" + result.detail;
    }
    lent.take_back();
  }

  JobExit see_through() {
    using enum JobExit::How;
    context_.clear_earlier_folders();
    const bool adopted = job_->was_started();
    if (!adopted) {
      if (context_.world().run(run_.run)->launched) return {.how = lost};
      if (stop_wanted_) return {.how = stopped};
      const Result<> launched = launch();
      if (!launched) {
        return {.how = not_started,
                .problem = describe(sandbox::with_way_out(launched.error(), run_.account))};
      }
    }
    if (stop_wanted_) job_->stop();
    begin_reading(adopted);
    const std::jthread exchanging = lent_files().keep_exchanging();
    const Waits::Noted held_up = context_.note_wait(wait_for_runner(*job_));
    return job_->wait();
  }

  /// Under the mutex. Returns whether there was any.
  bool read_output() {
    bool has_output = false;
    for (const Channel channel : {Channel::out, Channel::err}) {
      const std::string bytes =
          job_->read(channel, channel == Channel::out ? out_cursor_ : err_cursor_);
      if (bytes.empty()) continue;
      has_output = true;
      for (std::string& line : reader_->feed(channel, bytes)) unsaid_.push_back(std::move(line));
    }
    return has_output;
  }

  AgentResult result_of(const JobExit& exit) {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
    job_->on_output({});
    if (reader_) {
      while (read_output()) {
      }
      AgentResult result = reader_->finish(exit);
      const Result<> started = sandbox::require_start(job_->output(Channel::err));
      if (started || result.usage != Usage{}) return result;
      return {.ending = Ending::not_started,
              .detail = describe(sandbox::with_way_out(started.error(), run_.account)),
              .usage = {.cost_usd = Money{}}};
    }
    if (exit.how == JobExit::How::lost) return {.ending = Ending::lost};
    return {.ending = exit.how == JobExit::How::stopped ? Ending::stopped
                                                        : refusal_.value_or(Ending::not_started),
            .detail = exit.problem,
            .usage = {.cost_usd = Money{}}};
  }

  ObserveRun identity(Blobs& blobs) {
    const std::lock_guard lock(mutex_);
    ObserveRun seen{.run = run_.run};
    if (!reader_) return seen;
    seen.session = reader_->session();
    seen.agent_version = reader_->version().empty() ? version_ : reader_->version();
    if (!launch_is_known_) seen.launch = launch_of(context_, blobs.add(job_->input()));
    return seen;
  }

  /// Its own words on a failure. All else in a transcript is only what it tried on the way.
  std::string complaints_of(const EndRun& ended, const AgentResult& result) const {
    if (result.ending == Ending::reported && !ended.report->failure) return {};
    return join({tail_of(job_->output(Channel::err), limits::mib), result.detail, result.report},
                "\n");
  }

  void conclude(const JobExit& exit, Proposal& proposal) {
    auto& ended = proposal.action.edit<EndRun>();
    Blobs& blobs = proposal.blobs;
    AgentResult result = result_of(exit);
    take_back_login(result);
    // The log, later prompts and a pull request repeat these.
    result.report = git::without_tokens(result.report);
    result.detail = git::without_tokens(result.detail);
    const bool may_be_the_disk =
        result.ending == Ending::failed || result.ending == Ending::not_started;
    if (context_.has_met_a_full_disk([&] { return stop_wanted_.load(); }) && may_be_the_disk) {
      result.ending = Ending::passing_fault;
      result.detail = "The disk was full.\n" + result.detail;
    }
    ended.ending = result.ending;
    ended.detail = blobs.quote("", result.detail);
    if (result.ending == Ending::failed) ended.signature = signature_of(result.detail);
    ended.resets_at = result.resets_at;
    ended.limits_one_model = result.limits_one_model;
    ended.usage = result.usage;
    ended.conversation_cost_usd = conversation_cost();
    ended.model = result.model;
    ended.seen = identity(blobs);
    if (result.ending == Ending::reported) {
      ReadReport read = read_report(result.report, context_.card(), run_.role, blobs);
      ended.report = std::move(read.facts);
      proposal.edit = std::move(read.edit);
      if (!ended.usage.cost_usd && kind() == AccountKind::command) ended.usage.cost_usd = read.cost;
    }
    if (job_->was_started()) {
      ended.transcript = blobs.add(git::without_tokens(job_->output(Channel::out)));
      ended.errors = blobs.add(git::without_tokens(job_->output(Channel::err)));
      ended.refusals = refusals_of(context_, complaints_of(ended, result));
    }
    if (auto warning = checkout_warning(context_)) ended.warnings.push_back(std::move(*warning));
    if (rules::is_black_box(run_.role)) {
      const std::string prefix = fmt::format("{}-{}-", name_of(run_.role), run_.run);
      ended.attachments = screenshots_in(context_.working_folder(), prefix, blobs);
      return;
    }
    const Result<> settled = settle_worktree(ended);
    // The check commits again, and reports a hook that still refuses.
    if (!settled && settled.error().code != "hook_refused") {
      ended.warnings.push_back(
          blobs.quote("The work is not committed yet:", settled.error().message));
    }
  }

  /// Commits what a writing role leaves, and puts aside what any other does in the card's worktree.
  Result<> settle_worktree(EndRun& ended) const {
    const git::Repo& repo = context_.repo();
    const git::Worktree tree = context_.worktree();
    const rules::Card& card = context_.card();
    await_guarded(repo.lock);
    if (card.is_written_by(run_.role)) {
      ended.commit =
          GRID_TRY(context_.writing([&] { return git::save_work(repo, tree, card.title); }));
      return {};
    }
    if (rules::judges_the_work(run_.role))
      return context_.writing([&] { return git::close_scratch(repo, context_.throwaway()); });
    if (tree.is_users()) return {};  // The watch on the checkout has reported any change.
    const std::string label = fmt::format("run-{}", run_.run);
    const auto discarded = GRID_TRY(
        context_.writing([&] { return git::discard_changes(repo, tree, card.tree->tip, label); }));
    if (!discarded || run_.role == Role::debugger) return {};  // It is meant to experiment.
    ended.warnings.push_back({fmt::format(
        "The {} {}, but changed {}. That was discarded, and is kept in {}.", name_of(run_.role),
        run_.role == Role::deliverer ? "may not edit the work" : "may only read",
        shorten(join(discarded->paths, ", "), 300), short_commit(discarded->saved))});
    return {};
  }

  const EffectContext context_;
  const RunStarted run_;
  const JobHandle job_;
  std::atomic<bool> stop_wanted_;
  std::atomic<bool> launch_is_known_ = false;
  std::optional<Ending> refusal_;  // Why it was never started. Only `attend` touches it.

  std::mutex mutex_;  // Guards the rest.
  std::unique_ptr<AgentReader> reader_;
  Callback launch_callback_;  // Called when there is a reader.
  std::uint64_t out_cursor_ = 0;
  std::uint64_t err_cursor_ = 0;
  std::vector<std::string> unsaid_;
  std::string version_;
  bool launch_was_said_ = false;
  bool has_ended_ = false;
};

}  // namespace

JobHandle job_of_run(const EffectContext& context) {
  const WorkspaceContext& workspace = context.workspace();
  return workspace.job_at(workspace.run_folder(context.card().run->intent.run), context.token());
}

std::shared_ptr<LiveRun> open_agent_run(EffectContext context) {
  return std::make_shared<AgentRun>(std::move(context));
}

}  // namespace grid
