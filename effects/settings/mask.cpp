#include "effects/settings/mask.hpp"

#include <array>

#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid::settings {
namespace {

std::string secret_name() {
  return "(?:key|token|secret|pass(?:word|wd|phrase)?|credential|auth(?:orization)?|cookie)s?";
}

std::string secret_flag() {
  return R"(--?[\w-]*)" + secret_name();
}

}  // namespace

std::string mask_secrets(std::string text) {
  constexpr const char* value = R"((?:"[^"]*"|'[^']*'|\S+))";
  // Each keeps its first group, and hides the rest of its match.
  static const std::array<RE2, 5> patterns{
      RE2("(?i)(" + secret_name() + R"(["']?\s*[=:]\s*(?:(?:bearer|basic|token)\s+)?))" + value),
      RE2(R"((?i)((?:^|\s)(?:)" + secret_flag() + R"(|bearer)\s+))" + value),
      RE2(R"((^|[^\w-])(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox\w-|hf_|AKIA|AIza)[\w-]{6,})"),
      RE2(R"(()[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})"),
      RE2(R"(()[\w+-]*[[:alnum:]]{24,}[\w+=-]*)"),
  };
  static const RE2 login_in_url(R"((://)[^/\s]+@)");
  const std::string rewrite = R"(\1)" + std::string(masked);
  RE2::GlobalReplace(&text, login_in_url, rewrite + "@");
  for (const RE2& pattern : patterns) RE2::GlobalReplace(&text, pattern, rewrite);
  return text;
}

std::vector<std::string> mask_arguments(const std::vector<std::string>& argv) {
  static const RE2 flag("(?i)" + secret_flag());
  std::vector<std::string> shown;
  bool follows_flag = false;
  for (const std::string& argument : argv) {
    shown.push_back(follows_flag ? std::string(masked) : mask_secrets(argument));
    follows_flag = full_match(argument, flag);
  }
  return shown;
}

std::string quotable(std::string_view name) {
  constexpr std::size_t most_characters = 80;
  const auto equals = name.find('=');
  std::string shown = mask_secrets(one_line(name.substr(0, equals)));
  if (equals != std::string_view::npos) shown += "=" + std::string(masked);
  return shorten(shown, most_characters);
}

}  // namespace grid::settings
