#pragma once

#include "actors/engine.hpp"
#include "effects/context/workspace_context.hpp"
#include "events/support/outlet.hpp"
#include "server/project_places.hpp"

namespace grid::server {

using actors::Accepted;
using actors::AwaitNews;
using actors::News;

/// What a request is about. Only in the present is any settings file looked at.
enum class Tense { present, past, exported };

/// One request being served.
class RequestContext {
 public:
  RequestContext(actors::Engine& engine, const store::Log& log, const WorkspaceContext& workspace,
                 ProjectPlaces& places, const Request& request)
      : log(log), workspace(workspace), request(request), engine_(engine), places_(places) {}

  bool is_present() const { return tense == Tense::present; }
  /// Goes on in the newest world. What was read from an earlier one stays valid.
  void refresh() { catch_up(engine_.look()); }
  /// Also goes on in the world of the news.
  Result<News> await_news(const AwaitNews& wish);
  /// From now on the daemon only says that it is stopping.
  void stop_serving() { engine_.stop_serving(); }

  /// A person gains the name that they commit under in that project.
  void sign_for(ProjectId project);
  /// The request's own command, signed for that project.
  Result<Accepted> submit(ProjectId project, CardId card, Proposal proposal);
  /// The same, for a card, and replies with it.
  Result<Outcome> change(CardId card, Proposal proposal);
  /// A further command that the request leads to.
  Result<> submit_also(const Author& by, CardId card, Proposal proposal);
  /// Has the engine carry out an operation, if the rules find that called for, and waits for it.
  Result<> operate(const OperationStarted& intent);
  /// The same for one that only this request can carry out.
  using CarryOut = std::function<Result<>(const rules::Operation&)>;
  Result<> operate(const OperationStarted& intent, const CarryOut& carry_out);

  Result<CardId> card_named(const std::string& ref) const;
  /// The same, but a masterplan stands for its one subcard that waits.
  Result<CardId> card_to_answer(const std::string& ref) const;
  CardView view(CardId card) const { return view(*world.card(card)); }
  CardView view(const rules::Card& state) const;
  /// Adds what only the live daemon knows to a view that the rules have made.
  void add_wait(CardView& shown) const;
  /// How far any card has come, with its subcards and their tasks.
  MissionView mission(CardId card) const;
  Result<Seq> seq_of(const Moment& moment) const;
  /// The one that it names, or that of its event. None for event 0.
  Result<Time> time_of(const Moment& moment) const;
  /// Adds the texts that the record's notes quote. Returns their size.
  std::size_t quote(const Record& record, std::vector<Quotation>& quotations) const;
  /// The card's repository; for an export or a removed project, the one that the caller is in.
  git::Repo repo_of(const rules::Card& card) const;

  /// The one that the caller names, or else is in. None if it is in none.
  Result<std::optional<ProjectId>> project_if_any() const;
  Result<ProjectId> project() const;
  Result<ProjectId> project_named(const std::string& name) const;
  /// Null if there is none, or if another repository has taken its folder.
  const rules::ProjectEntry* project_at(const fs::path& root) const;
  /// Fails unless the project's folder holds its repository.
  Result<> require_repository(ProjectId project) const;
  ProjectPlace place_of(ProjectId project) const;
  /// The caller's PATH.
  std::string path() const;
  /// The variables of a person's shell. Empty for an agent, an assistant and the web.
  Environment shell() const;
  /// The repository that such a shell is in. Empty if there is none.
  fs::path shells_repository() const;

  // These bring the log up to date with the files. A broken one fails, and the last good settings
  // stay in force.
  Result<> read_workspace_settings();
  Result<> read_project_settings(ProjectId project);
  /// Fails only if the project has never had good settings; otherwise that is a warning.
  Result<> require_settings(ProjectId project);
  void warn(std::string warning);

  const store::Log& log;
  const WorkspaceContext& workspace;
  const BlobReader& read = workspace.read;
  const std::string cards_folder = workspace.home.cards();  // Made once, for a list of thousands.
  const Request& request;
  rules::World world;  // Includes what this request has changed.
  Author author;
  std::vector<std::string> warnings;
  Outlet outlet;
  Tense tense = Tense::present;

 private:
  void catch_up(const rules::World& other);
  /// None if it is not called for.
  Result<std::optional<Record>> start_operation(const OperationStarted& intent);

  actors::Engine& engine_;
  ProjectPlaces& places_;
  std::vector<rules::World> earlier_;
};

/// Text that a caller must give, as a note. `what` names it in an error.
Result<Note> quote_input(Blobs& blobs, const std::string& text, std::string_view what);

/// Says so of a card that is unknown.
Error in_the_past(Error error);
/// The warning for a broken settings file.
std::string keeping_last_good(const Error& error);

}  // namespace grid::server
