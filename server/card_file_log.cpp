#include "server/card_file_log.hpp"

#include "server/dispatcher.hpp"

namespace grid::server {
namespace {

class CardFileLog final : public CardLog {
 public:
  CardFileLog(Dispatcher& dispatcher, const actors::Engine& engine, const store::Log& log)
      : dispatcher_(dispatcher), engine_(engine), log_(log) {}

  rules::World look() override { return engine_.look(); }

  Result<rules::World> world_at(Seq seq, CardId card) override {
    return replay::world_at(log_, seq, card);
  }

  Result<std::vector<Blob>> saves_from(CardId card, Seq rev) override {
    std::vector<Blob> saves;
    GRID_TRY(log_.scan_card(card, 0, [&](const Record& record) {
      const auto* read = record.event.as<FileRead>();
      if (read != nullptr && read->saved && read->rev == rev) saves.push_back(*read->saved);
      return true;
    }));
    return saves;
  }

  Result<std::optional<std::string>> text(const Blob& blob) override { return log_.text(blob); }

  Result<> check_base(ProjectId project, const std::string& branch) override {
    const RequestContext context = dispatcher_.context_for(author_);
    GRID_TRY(git::branch_tip(context.place_of(project).repo, branch));
    return {};
  }

  Result<Accepted> submit(CardId card, Action action, Blobs blobs,
                          std::optional<TextEdit> edit) override {
    const auto* read = action.as<ReadFile>();
    if (read != nullptr && (read->stage || !read->keys.empty())) read_settings(card);
    actors::Submit command =
        actors::from_engine(card, 0, {std::move(action), std::move(blobs), std::move(edit)});
    command.author = author_;
    auto accepted = GRID_TRY(engine_.submit(std::move(command)));
    return Accepted{std::move(accepted.world), accepted.card};
  }

 private:
  /// As before any request. Where a file is broken, the rules go by the last good settings.
  void read_settings(CardId card) {
    RequestContext context = dispatcher_.context_for(author_);
    context.read_workspace_settings();
    context.read_project_settings(context.world.card(card)->project);
  }

  Dispatcher& dispatcher_;
  const actors::Engine& engine_;
  const store::Log& log_;
  const Author author_{.kind = AuthorKind::file, .name = "card file"};
};

}  // namespace

std::shared_ptr<CardLog> log_for_card_files(Dispatcher& dispatcher, const actors::Engine& engine,
                                            const store::Log& log) {
  return std::make_shared<CardFileLog>(dispatcher, engine, log);
}

}  // namespace grid::server
