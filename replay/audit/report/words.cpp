#include "replay/audit/report/words.hpp"

#include <fmt/core.h>

#include "events/support/text.hpp"

namespace grid::replay::audit {

std::string name_in_words(const Author& author) {
  switch (author.kind) {
    case AuthorKind::engine:
      return "Grid";
    case AuthorKind::agent:
      return author.run == 0 ? "An agent" : fmt::format("The agent of run {}", author.run);
    case AuthorKind::file:
      return "An edit to a file";
    case AuthorKind::person:
      break;
  }
  return author.name.empty() ? "A person" : author.name;
}

std::string identity_in_words(const Author& author) {
  std::vector<std::string> details;
  if (!author.email.empty()) details.push_back(author.email);
  if (!author.login.empty()) details.push_back("login " + author.login);
  const std::string name = name_in_words(author);
  return details.empty() ? name : fmt::format("{} ({})", name, join(details, ", "));
}

std::string_view in_words(Status status) {
  switch (status) {
    case Status::clear:
      return "clear";
    case Status::partial:
      return "not proven by tests";
    case Status::gaps_found:
      return "gaps found";
    case Status::critical_anomaly:
      return "serious problem";
  }
  return {};
}

std::string_view in_words(Choice choice) {
  switch (choice) {
    case Choice::fix:
      return "sent back to be fixed";
    case Choice::later:
      return "not fixed, and left to a follow-up card";
    case Choice::drop:
      return "not fixed";
  }
  return {};
}

}  // namespace grid::replay::audit
