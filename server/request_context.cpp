#include "server/request_context.hpp"

#include <fmt/core.h>

#include "effects/cards/drift.hpp"
#include "effects/context/whereabouts.hpp"
#include "effects/steps/operations.hpp"
#include "events/references.hpp"
#include "events/support/catching.hpp"
#include "events/support/text.hpp"
#include "rules/queries/cards.hpp"

namespace grid::server {
namespace {

const Author settings_file{.kind = AuthorKind::file, .name = "settings"};

/// The text that the log has, if it is still the same.
std::optional<Blob> command_for_log(const std::string& command, const std::optional<Blob>& known,
                                    const BlobReader& read, Blobs& blobs) {
  if (command.empty()) return std::nullopt;
  return known && read(*known) == command ? *known : blobs.add(command);
}

/// The same.
Listing listing_for_log(const ListingText& listing, const Listing& known, Blobs& blobs) {
  return known.digest == listing.digest ? known : Listing{blobs.add(listing.text), listing.digest};
}

/// A request that is sent again finds its operation, unless that ended with the first attempt.
std::string command_id_for(const Request& request, const OperationStarted& intent) {
  if (rules::is_done_by_its_request(intent.kind)) return random_bytes(16);
  return fmt::format("{}/{}", request.id, intent.card);
}

}  // namespace

void RequestContext::catch_up(const rules::World& other) {
  if (other.seq() > world.seq()) earlier_.push_back(std::exchange(world, other.for_browsing()));
}

Result<News> RequestContext::await_news(const AwaitNews& wish) {
  News news = GRID_TRY(engine_.await_news(wish));
  catch_up(news.world);
  return news;
}

void RequestContext::sign_for(ProjectId project) {
  if (author.kind != AuthorKind::person || project == 0) return;
  const git::Identity identity = workspace.settings.identity(places_.of(world, project)->repo);
  if (!identity.name.empty()) author.name = identity.name;
  author.email = identity.email;
}

Result<Accepted> RequestContext::submit(ProjectId project, CardId card, Proposal proposal) {
  sign_for(project);
  const rules::Card* about = world.card(card);
  const Seq cause = about != nullptr && about->checkpoint ? about->last_seq : 0;
  Accepted accepted =
      GRID_TRY(engine_.submit({request.id, author, card, cause, std::move(proposal)}));
  catch_up(accepted.world);
  return accepted;
}

Result<Outcome> RequestContext::change(CardId card, Proposal proposal) {
  proposal.checkpoint = request.checkpoint;
  return view(GRID_TRY(submit(world.card(card)->project, card, std::move(proposal))).card);
}

Result<> RequestContext::submit_also(const Author& by, CardId card, Proposal proposal) {
  catch_up(GRID_TRY(engine_.submit({random_bytes(16), by, card, 0, std::move(proposal)})).world);
  return {};
}

Result<std::optional<Record>> RequestContext::start_operation(const OperationStarted& intent) {
  sign_for(intent.project);
  const std::string id = command_id_for(request, intent);
  catch_up(GRID_TRY(engine_.submit({id, author, intent.card, 0, {StartOperation{intent}}})).world);
  return log.find_command(id);
}

Result<> RequestContext::operate(const OperationStarted& intent) {
  const std::optional<Record> started = GRID_TRY(start_operation(intent));
  if (!started) return {};
  while (world.workspace().operation(started->seq) != nullptr)
    GRID_TRY(await_news({.after = world.seq(), .patience = std::chrono::minutes(1)}));
  const auto last = GRID_TRY(log.find_command(actors::id_of_ending(started->seq)));
  const auto& ended = last.value().event.get<OperationEnded>();
  const std::string detail = spell_out(ended.detail, read);
  if (const auto& failure = ended.failure)
    return Failure({failure->kind, failure->code, detail, failure->hint});
  if (!detail.empty()) warn(detail);
  return {};
}

Result<> RequestContext::operate(const OperationStarted& intent, const CarryOut& carry_out) {
  // What an earlier daemon began, this one's own worker sees through.
  if (GRID_TRY(log.find_command(command_id_for(request, intent)))) return operate(intent);
  const Record started = GRID_TRY(start_operation(intent)).value();
  const rules::Operation operation{intent, started.time, started.seq};
  Result<> done = catching([&] { return carry_out(operation); });
  const Proposal outcome = outcome_of(operation, done.map([] { return EndOperation{}; }));
  GRID_TRY(engine_.submit(actors::ending(operation, outcome)));
  return done;
}

Result<CardId> RequestContext::card_named(const std::string& ref) const {
  if (!ref.empty()) return rules::find_card(world, ref);
  if (author.card != 0) return author.card;
  return bad_input("no_card", "no card was named", "name one, as in `--card 12`");
}

CardView RequestContext::view(const rules::Card& state) const {
  CardView shown = rules::view_of(world, state, cards_folder, read);
  if (const auto& approved = state.progress.approved_plan;
      approved && state.stage == Stage::review) {
    shown.drift = plan_drift(read(*approved), read(state.text.file));
  }
  add_wait(shown);
  return shown;
}

void RequestContext::add_wait(CardView& shown) const {
  if (!is_present()) return;
  std::optional<Wait> wait = workspace.waits->of(shown.id);
  // What a subcard needs a person for, its masterplan needs one for too.
  for (const CardId subcard : shown.subcards) {
    std::optional<Wait> its = workspace.waits->of(subcard);
    if (its && !its->problem.empty()) wait = std::move(its);
  }
  if (!wait) return;
  shown.activity = wait->activity;
  if (wait->problem.empty()) return;
  shown.problem = wait->problem;
  if (shown.subcards.empty()) shown.running = false;  // Only the record of its end is missing.
}

Result<CardId> RequestContext::card_to_answer(const std::string& ref) const {
  return rules::find_waiting(world, GRID_TRY(card_named(ref)));
}

Result<Seq> RequestContext::seq_of(const Moment& moment) const {
  return replay::resolve(log, moment, world.seq(), now());
}

Result<Time> RequestContext::time_of(const Moment& moment) const {
  if (!moment.seq) return moment.time;
  const Seq seq = GRID_TRY(seq_of(moment));
  return seq == 0 ? Time{} : GRID_TRY(log.record(seq)).time;
}

std::size_t RequestContext::quote(const Record& record, std::vector<Quotation>& quotations) const {
  std::size_t bytes = 0;
  for (const Reference& text : texts_of(record.event)) {
    if (!text.is_quoted) continue;
    quotations.push_back({text.blob.id, read(text.blob)});
    bytes += text.blob.size;
  }
  return bytes;
}

git::Repo RequestContext::repo_of(const rules::Card& card) const {
  if (tense != Tense::exported && !world.workspace().project(card.project).is_removed)
    return EffectContext::for_reading(workspace, world, card.id).repo();
  // An export may be anyone's, so nothing that it names is run or entered.
  return workspace.repo_at(git::find_root(request.folder).value_or(request.folder), path(), {});
}

Result<std::optional<ProjectId>> RequestContext::project_if_any() const {
  if (request.project.empty()) {
    const auto root = git::find_root(request.folder);
    const rules::ProjectEntry* entry = root ? project_at(*root) : nullptr;
    return entry == nullptr ? std::optional<ProjectId>{} : entry->id;
  }
  return GRID_TRY(project_named(request.project));
}

Result<ProjectId> RequestContext::project_named(const std::string& name) const {
  const rules::Workspace& known = world.workspace();
  if (const rules::ProjectEntry* entry = known.project_named(name)) return entry->id;
  std::vector<std::string> names;
  for (const rules::ProjectEntry& entry : known.current_projects()) names.push_back(entry.name);
  return bad_input("unknown_project", fmt::format("there is no project \"{}\"", name),
                   names.empty() ? "run `gridctl init` in its repository" : suggest(name, names));
}

Result<ProjectId> RequestContext::project() const {
  if (const auto known = GRID_TRY(project_if_any())) return *known;
  Result<fs::path> root = git::find_root(request.folder);
  if (!root) {
    if (!world.workspace().current_projects().empty())
      root.error().hint += ", or name one with --project";
    return Failure(root.error());
  }
  return bad_input("unknown_project", fmt::format("{} is not a project yet", root->string()),
                   "run `gridctl init` there, or name another with --project");
}

const rules::ProjectEntry* RequestContext::project_at(const fs::path& root) const {
  const rules::ProjectEntry* entry = world.workspace().project_at(root.native());
  return entry == nullptr || !is_present() || require_repository(entry->id) ? entry : nullptr;
}

Result<> RequestContext::require_repository(ProjectId project) const {
  return grid::require_repository(workspace, world, project);
}

ProjectPlace RequestContext::place_of(ProjectId project) const {
  return *places_.of(world, project);
}

std::string RequestContext::path() const {
  for (const Variable& variable : request.variables) {
    if (variable.name == "PATH" && !variable.value.empty()) return variable.value;
  }
  return "/usr/local/bin:/usr/bin:/bin";
}

Environment RequestContext::shell() const {
  Environment variables;
  if (author.kind != AuthorKind::person || author.door != Door::cli) return variables;
  for (const Variable& variable : request.environment) {
    const bool is_usable = !variable.name.empty() && !contains(variable.name, '=') &&
                           !contains(variable.name + variable.value, '\0');
    if (is_usable) variables.emplace(variable.name, variable.value);
  }
  return variables;
}

fs::path RequestContext::shells_repository() const {
  if (author.kind != AuthorKind::person || author.door != Door::cli) return {};
  return request.environment.empty() ? fs::path() : git::find_root(request.folder).value_or("");
}

Result<> RequestContext::read_workspace_settings() {
  auto loaded = GRID_TRY(workspace.settings.workspace());
  for (std::string& warning : loaded.warnings) warn(std::move(warning));
  Blobs blobs;
  const rules::Workspace& known = world.workspace();
  const Listing listing =
      listing_for_log(GRID_TRY(workspace.settings.workspace_listing()), known.listing, blobs);
  if (known.settings == loaded.settings && known.listing == listing) return {};
  return submit_also(settings_file, 0,
                     {ConfigureWorkspace{std::move(loaded.settings), listing}, blobs});
}

Result<> RequestContext::read_project_settings(ProjectId project) {
  // The files in its folder are not its own then.
  if (Result<> found = require_repository(project); !found)
    return world.project(project)->settings ? Result<>{} : found;
  auto loaded = GRID_TRY(workspace.settings.project(*places_.of(world, project)));
  for (std::string& warning : loaded.warnings) warn(std::move(warning));
  Blobs blobs;
  const rules::Project& known = *world.project(project);
  const Listing listing = listing_for_log(loaded.settings.listing, known.listing, blobs);
  Settings& settings = loaded.settings.rest;
  const ProjectCommands& commands = loaded.settings.commands;
  const auto keep = [&](std::optional<Blob> Settings::*field, const std::string& command) {
    const auto before = known.settings ? *known.settings.*field : std::nullopt;
    settings.*field = command_for_log(command, before, read, blobs);
  };
  keep(&Settings::test_command, commands.test);
  keep(&Settings::setup_command, commands.setup);
  keep(&Settings::deploy_command, commands.deploy);
  keep(&Settings::deliver_instructions, commands.deliver_instructions);
  keep(&Settings::dev_server, commands.dev_server);
  const auto earlier = known.settings ? known.settings->check_commands : std::vector<Blob>{};
  for (const std::string& command : commands.checks) {
    const std::size_t at = settings.check_commands.size();
    const auto before = at < earlier.size() ? std::optional(earlier[at]) : std::nullopt;
    if (const auto blob = command_for_log(command, before, read, blobs)) {
      settings.check_commands.push_back(*blob);
    }
  }
  if (known.settings == settings && known.listing == listing) return {};
  return submit_also(settings_file, 0, {ConfigureProject{project, settings, listing}, blobs});
}

Result<> RequestContext::require_settings(ProjectId project) {
  if (!is_present()) return {};
  Result<> loaded = read_project_settings(project);
  if (loaded || !world.project(project)->settings || loaded.error().kind == ErrorKind::storage)
    return loaded;
  warn(keeping_last_good(loaded.error()));
  return {};
}

Result<Note> quote_input(Blobs& blobs, const std::string& text, std::string_view what) {
  GRID_TRY(check_text(text, what));
  if (trim(text).empty())
    return bad_input("empty_text", fmt::format("{} is empty", what), "give some text");
  return blobs.quote("", text);
}

Error in_the_past(Error error) {
  if (error.code == "unknown_card") error.message += " at that point of the log";
  return error;
}

std::string keeping_last_good(const Error& error) {
  return fmt::format("{}; the last good settings stay in force", error.message);
}

void RequestContext::warn(std::string warning) {
  if (!contains(warnings, warning)) warnings.push_back(std::move(warning));
}

}  // namespace grid::server
