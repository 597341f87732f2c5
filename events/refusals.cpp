#include "events/refusals.hpp"

#include "events/support/text.hpp"

namespace grid {
namespace {

std::string key_for(const AccessRefused& refused) {
  if (refused.refusal.kind == RefusalKind::host) return "allow_hosts";
  const bool is_to_read = refused.refusal.kind == RefusalKind::read;
  return "accounts." + refused.account + (is_to_read ? ".readable" : ".writable");
}

}  // namespace

std::string what_was_refused(const Refusal& refusal) {
  const std::string_view verb = refusal.kind == RefusalKind::host ? "reach" : name_of(refusal.kind);
  const std::string way =
      refusal.link.empty() ? "" : ", to which the link " + refusal.link + " leads";
  return "to " + std::string(verb) + " " + refusal.name + way;
}

std::string command_that_allows(const AccessRefused& refused) {
  return "gridctl config set " + shell_quoted(key_for(refused)) + " " +
         shell_quoted(refused.refusal.name) + " --add";
}

}  // namespace grid
