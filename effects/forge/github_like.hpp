#pragma once
// Gitea has taken most of its API from GitHub's. Private to this folder.

#include "effects/forge/kinds.hpp"

namespace grid::forge {

class GithubLike : public Forge {
 public:
  GithubLike(Server server, Projects projects)
      : client_(std::move(server)), projects_(std::move(projects)) {}

  Result<std::string> confirm_login() const override { return client_.confirm_login(path("")); }
  Result<std::string> viewer() const override;
  Result<std::string> stamp_of(std::uint64_t number) const override;
  Result<PullRequest> request(std::uint64_t number) const override;
  Result<Sight> look_at(std::uint64_t number) const override;
  std::string head_ref(std::uint64_t number) const override;
  Result<> describe(std::uint64_t number, const std::string& text) const override;
  Result<> retarget(std::uint64_t number, const std::string& target) const override;
  Result<std::vector<Ticket>> tickets(const std::string& label) const override;
  Result<Ticket> ticket(std::uint64_t number) const override;
  Result<std::vector<Remark>> comments_on(std::uint64_t ticket) const override;
  Result<> comment(std::uint64_t ticket, std::uint64_t id, const std::string& text) const override;

 protected:
  const Client& client() const { return client_; }
  const Projects& projects() const { return projects_; }
  /// A path under the project's.
  std::string path(std::string_view rest) const;
  std::string pull(std::uint64_t number, std::string_view rest = {}) const;
  std::string issue(std::uint64_t number, std::string_view rest = {}) const;

  Result<PullRequest> request_in(const Json& json) const;
  Result<PullRequest> open_with(const Offer& offer, Json fields) const;
  /// Nothing if the login may not ask.
  Result<std::optional<bool>> has_write_permission(const Person& person) const;
  static Person person_at(const Json& json, const char* pointer);
  /// Its key begins with `sort`.
  static Remark remark_in(const Json& json, std::string_view sort);

 private:
  /// Those of the reviews that have been submitted.
  virtual Result<std::vector<Remark>> line_comments(std::uint64_t number,
                                                    const Json& reviews) const = 0;
  bool is_gitea() const { return kind() == ForgeKind::gitea; }

  Client client_;
  Projects projects_;
};

}  // namespace grid::forge
