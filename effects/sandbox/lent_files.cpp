#include "effects/sandbox/lent_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <condition_variable>
#include <mutex>

#include "effects/pattern.hpp"
#include "events/support/json_fields.hpp"
#include "events/support/limits.hpp"

namespace grid::sandbox {
namespace {

constexpr const char* overtaken = "overtaken";

/// A folder, with links to the copy and to the user's file, and the text that was last handed over.
struct Loan {
  fs::path folder;

  fs::path target(const char* link) const {
    std::error_code none;
    return fs::read_symlink(folder / link, none);
  }
  fs::path copy() const { return target("copy"); }
  fs::path users() const { return target("users"); }
  fs::path given() const { return folder / "given"; }
};

Result<> link(const fs::path& target, const fs::path& name) {
  if (::symlink(target.c_str(), name.c_str()) != 0) return system_failure("make " + name.string());
  return {};
}

/// By a rename, which follows no link that the run has left.
Result<> hand_over(const Loan& loan, std::string_view text) {
  const fs::path fresh = loan.folder / "fresh";
  GRID_TRY(replace_file(fresh, text));
  std::error_code ignored;
  fs::permissions(fresh, fs::perms::owner_read | fs::perms::owner_write, ignored);
  if (::rename(fresh.c_str(), loan.copy().c_str()) != 0) return system_failure("lend a login");
  return {};
}

Result<Loan> open_loan(const fs::path& folder, const fs::path& copy, std::string_view text) {
  const Loan loan{folder / std::to_string(paths_in(folder).size())};
  GRID_TRY(make_folder(loan.folder));
  GRID_TRY(link(copy, loan.folder / "copy"));
  GRID_TRY(hand_over(loan, text));
  return loan;
}

/// The run may have put a link or a pipe there.
std::string read_copy(const Loan& loan) {
  const Result<Fd> file = open_file(loan.copy(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  return file ? read_all(file->get(), limits::mib).value_or("") : "";
}

bool is_renewed(const std::string& key, const Json& value, const Json& given) {
  static const RE2 of_a_token("(?i).*(token|refresh|expir(es|y)).*|access");
  const bool has_value =
      value.is_string() ? !value.get<std::string>().empty() : value.is_number() && value != 0;
  return has_value && value != member(given, key.c_str()) && full_match(key, of_a_token) &&
         !key.ends_with("Url") && !key.ends_with("ndpoint");
}

/// Each object is a login of its own. One that the user's side has changed since is left alone.
void take_renewals(Json& users, const Json& given, const Json& runs) {
  if (!users.is_object() || !given.is_object() || !runs.is_object()) return;
  const bool is_unchanged = users == given;
  for (const auto& [key, value] : runs.get_ref<const Json::object_t&>()) {
    if (value.is_object() && users.contains(key)) {
      take_renewals(users[key], member(given, key.c_str()), value);
    } else if (is_unchanged && is_renewed(key, value, given)) {
      users[key] = value;
    }
  }
}

Result<> exchange_one(const Loan& loan) {
  // Runs of one workspace may share a login.
  static std::mutex turn;
  const std::lock_guard lock(turn);
  const std::string given = GRID_TRY(read_file(loan.given()));
  const std::string runs = read_copy(loan);
  std::string users = GRID_TRY(read_file(loan.users(), limits::mib));
  if (users == given && runs == given) return {};
  const Json before = parse_json_line(users);
  if (!before.is_object()) return {};  // It is being written.
  if (users != given) GRID_TRY(replace_file(loan.folder.parent_path() / overtaken, ""));

  Json renewed = before;
  take_renewals(renewed, parse_json_line(given), parse_json_line(runs));
  if (renewed != before) {
    users = json_line(renewed) + "\n";
    GRID_TRY(replace_file(loan.users(), users, Durability::synced));
  }
  if (users == given) return {};
  GRID_TRY(hand_over(loan, users));
  return replace_file(loan.given(), users);
}

}  // namespace

Result<> LentFiles::lend(std::string_view text, const fs::path& copy) const {
  GRID_TRY(open_loan(folder_, copy, text));
  return {};
}

Result<> LentFiles::lend_login(const fs::path& users, const fs::path& copy) const {
  if (!is_file(users)) return {};
  const std::string text = GRID_TRY(read_file(users, limits::mib));
  const Loan loan = GRID_TRY(open_loan(folder_, copy, text));
  GRID_TRY(replace_file(loan.given(), text));
  return link(users, loan.folder / "users");
}

std::jthread LentFiles::keep_exchanging() const {
  const std::vector<fs::path> loans = paths_in(folder_);
  const auto is_a_login = [](const fs::path& loan) { return !Loan{loan}.users().empty(); };
  if (std::none_of(loans.begin(), loans.end(), is_a_login)) return {};
  return std::jthread([lent = *this](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any pause;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) {
      lent.exchange();
      pause.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
    }
  });
}

void LentFiles::exchange() const {
  for (const fs::path& folder : paths_in(folder_)) {
    // What fails is tried again the next time.
    if (const Loan loan{folder}; !loan.users().empty()) std::ignore = exchange_one(loan);
  }
}

bool LentFiles::was_overtaken() const {
  return is_there(folder_ / overtaken);
}

void LentFiles::take_back() const {
  exchange();
  for (const fs::path& folder : paths_in(folder_)) {
    if (const fs::path copy = Loan{folder}.copy(); !copy.empty()) remove_tree(copy);
  }
  remove_tree(folder_);
}

}  // namespace grid::sandbox
