#include "actors/desk/files.hpp"

#include "actors/desk/visit.hpp"

namespace grid::actors {
namespace {

class FileDoor final : public CardLog {
 public:
  explicit FileDoor(Desk& desk) : desk_(desk) {}

  rules::World look() override { return desk_.engine.look(); }

  Result<rules::World> world_at(Seq seq, CardId card) override {
    return replay::world_at(desk_.log, seq, card);
  }

  Result<std::vector<Blob>> saves_from(CardId card, Seq rev) override {
    std::vector<Blob> saves;
    GRID_TRY(desk_.log.scan_card(card, 0, [&](const Record& record) {
      const auto* read = record.event.as<FileRead>();
      if (read != nullptr && read->saved && read->rev == rev) saves.push_back(*read->saved);
      return true;
    }));
    return saves;
  }

  Result<std::optional<std::string>> text(const Blob& blob) override {
    return desk_.log.text(blob);
  }

  Result<> check_base(ProjectId project, const std::string& branch) override {
    const Visit visit(desk_, request_, look(), author_);
    GRID_TRY(git::branch_tip(visit.place_of(project).repo, branch));
    return {};
  }

  Result<Accepted> submit(CardId card, Action action, Blobs blobs,
                          std::optional<TextEdit> edit) override {
    const auto* read = action.as<ReadFile>();
    if (read != nullptr && (read->stage || !read->keys.empty())) GRID_TRY(read_settings(card));
    Submit command = from_engine(card, 0, {std::move(action), std::move(blobs), std::move(edit)});
    command.author = author_;
    auto accepted = GRID_TRY(desk_.engine.submit(std::move(command)));
    return Accepted{std::move(accepted.world), accepted.card};
  }

 private:
  /// As before any request. Where a file is broken, the rules go by the last good settings.
  Result<> read_settings(CardId card) {
    Visit visit(desk_, request_, look(), author_);
    visit.read_workspace_settings();
    visit.read_project_settings(visit.world.card(card)->project);
    return {};
  }

  Desk& desk_;
  const Request request_;
  const Author author_{.kind = AuthorKind::file, .name = "card file"};
};

}  // namespace

std::shared_ptr<CardLog> door_for_files(Desk& desk) {
  return std::make_shared<FileDoor>(desk);
}

}  // namespace grid::actors
