#pragma once
// Pull requests and issues on GitHub, GitLab and Gitea, behind one interface. Start here. All calls
// block. An error has the code "forge_unreachable" for a fault that may pass, "login_refused" if
// no request can work, and otherwise "remote_refused".

#include <memory>

#include "effects/git/remote.hpp"
#include "events/schema/settings.hpp"
#include "events/schema/work.hpp"

namespace grid::forge {

struct Address {
  std::string host;
  std::string project;  // "owner/name", or a longer path.
  std::string origin;   // Such as "https://host:port". Empty unless it is reached by HTTP.
  bool is_ssh = false;  // Then the host may be an alias.
};
/// Nothing for a remote that is a local path.
std::optional<Address> address_in(const std::string& url);

struct Person {
  std::string name;
  std::uint64_t id = 0;
};

struct Offer {
  std::string branch;
  std::string commit;
  std::string target;
  std::string title;
  std::string body;
  bool is_draft = false;
};

/// A check that is `abandoned` counts as failed, but says nothing of the work.
enum class CheckState { pending, passed, failed, abandoned };

struct Check {
  std::string name;
  CheckState state = CheckState::pending;
  std::string summary;
  std::string log;  // Where that is, in the forge's terms. Empty if it has none.
};

/// A comment, or the text of a review.
struct Remark {
  std::string key;
  std::uint64_t id = 0;
  Person author;
  std::string body;
  std::string file;
  std::uint32_t line = 0;
  std::string thread;       // Empty is the main one.
  bool is_settled = false;  // Resolved, dismissed, or part of an approval.
};

struct Sight {
  PullRequest request;
  std::string description;
  std::vector<Check> checks;
  std::vector<Remark> remarks;
  std::vector<Person> objectors;  // Their last review asks for changes.
};

struct Ticket {
  std::string url;
  std::uint64_t number = 0;
  bool is_open = false;
  std::string title;
  std::string body;
  Person author;
  std::vector<std::string> labels;
  std::string stamp;  // Changes when anything about it does.
  Time changed_at{};
};

/// Who last did each of these to an issue.
struct TicketHistory {
  Person labeller;
  std::uint64_t labelling = 0;
  Person closer;
  Time labelled_at{};
};

class Forge {
 public:
  virtual ~Forge() = default;

  virtual ForgeKind kind() const = 0;
  /// Says so in a sentence, if the login can read the project.
  virtual Result<std::string> confirm_login() const = 0;
  /// Whose login it is. Empty if the forge does not say.
  virtual Result<std::string> viewer() const = 0;
  /// False too where the forge does not say.
  virtual Result<bool> may_write(const Person& person) const = 0;

  // These two are cheap: all cards share one request in each poll.
  virtual Result<std::string> tip_of(const std::string& branch) const = 0;
  /// Changes with the pull request, though not with its checks. Empty unless it has changed lately.
  virtual Result<std::string> stamp_of(std::uint64_t number) const = 0;

  /// Those of that branch of the repository that is pushed to, newest first.
  virtual Result<std::vector<PullRequest>> requests_of(const std::string& branch,
                                                       const std::string& target) const = 0;
  virtual Result<PullRequest> open(const Offer& offer) const = 0;
  /// Without its checks and reviews.
  virtual Result<PullRequest> request(std::uint64_t number) const = 0;
  virtual Result<Sight> look_at(std::uint64_t number) const = 0;
  /// Where the remote keeps its head, even when its branch is gone.
  virtual std::string head_ref(std::uint64_t number) const = 0;
  virtual Result<std::vector<Check>> checks_on(const std::string& commit) const = 0;
  virtual Result<std::string> end_of_log(const Check& check) const = 0;

  virtual Result<> describe(std::uint64_t number, const std::string& text) const = 0;
  virtual Result<> retarget(std::uint64_t number, const std::string& target) const = 0;
  /// On the concern's thread.
  virtual Result<> reply(std::uint64_t number, const Concern& to,
                         const std::string& text) const = 0;
  /// Merges that head, or puts it in the merge queue. Refused while the forge's rules are not met.
  virtual Result<> merge(const PullRequest& request) const = 0;

  /// All open ones that have the label, and perhaps others.
  virtual Result<std::vector<Ticket>> tickets(const std::string& label) const = 0;
  virtual Result<Ticket> ticket(std::uint64_t number) const = 0;
  virtual Result<TicketHistory> history_of(std::uint64_t number,
                                           const std::string& label) const = 0;
  virtual Result<std::vector<Remark>> comments_on(std::uint64_t ticket) const = 0;
  /// Rewrites the comment `id`, or adds one if that is 0.
  virtual Result<> comment(std::uint64_t ticket, std::uint64_t id,
                           const std::string& text) const = 0;
};

using SharedForge = std::shared_ptr<const Forge>;

/// By the settings; or else by the name of the remote's host, or by which of gh and glab is logged
/// in to it.
Result<SharedForge> forge_of(const git::Remote& remote, const Settings& settings);

/// Where cards' branches are pushed: a fork, or else the remote itself.
Result<git::Remote> remote_for_branches(git::Remote remote, const Settings& settings);

}  // namespace grid::forge
