#include "effects/settings/value.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>

#include "effects/pattern.hpp"
#include "effects/sandbox/network/hosts.hpp"
#include "effects/settings/mask.hpp"
#include "effects/settings/zones.hpp"
#include "events/money.hpp"
#include "events/support/files.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::settings {
namespace {

constexpr double most_count = 1'000'000;
constexpr double least_seconds = 0.01;
constexpr double most_seconds = 30 * 24 * 3600;
constexpr Duration longest_span = std::chrono::days(3650);
constexpr double best_score = 100;
constexpr std::size_t longest_name = 255;

Failure must_be(std::string_view what, std::string hint = {}) {
  return bad_input("bad_settings", "must be " + std::string(what), std::move(hint));
}

std::optional<double> number_within(const Node& node, double least, double most) {
  if (node.kind != Node::Kind::number) return std::nullopt;
  double number = 0;
  const char* const start = node.text.data();
  if (std::from_chars(start, start + node.text.size(), number).ec != std::errc{}) return {};
  if (number < least || number > most) return std::nullopt;
  return number;
}

/// A NUL would cut the text short on its way to a program.
bool is_text(const Node& node) {
  return node.kind == Node::Kind::text && node.text.find('\0') == std::string::npos;
}

bool is_variable_name(const Node& node) {
  const std::string_view name = trim(node.text);
  return is_text(node) && !name.empty() && name.find_first_of("= $") == std::string_view::npos;
}

std::optional<Words> list_of(const Node& node, bool (*is_fit)(const Node&)) {
  if (node.kind != Node::Kind::list) return std::nullopt;
  Words words;
  for (const Node& child : node.children) {
    if (!is_fit(child)) return std::nullopt;
    words.push_back(child.text);
  }
  return words;
}

Result<Value> read_flag(const Node& node) {
  if (node.kind != Node::Kind::flag) return must_be("true or false", "write it without quotes");
  return Value(node.text == "true");
}

Result<Value> read_count(const Node& node) {
  const auto count = number_within(node, 0, most_count);
  if (!count || *count != std::floor(*count)) {
    return must_be(fmt::format("a whole number from 0 to {:.0f}", most_count),
                   "write it without quotes, such as 4");
  }
  return Value(static_cast<std::uint32_t>(*count));
}

Result<Value> read_seconds(const Node& node) {
  const auto seconds = number_within(node, least_seconds, most_seconds);
  if (!seconds) {
    return must_be(
        fmt::format("a number of seconds from {} to {:.0f}", least_seconds, most_seconds),
        "write it without quotes or a unit, such as 600");
  }
  return Value(std::chrono::round<Duration>(std::chrono::duration<double>(*seconds)));
}

Result<Value> read_span(const Node& node, Duration unit, std::string_view units) {
  const auto most = static_cast<double>(longest_span / unit);
  const auto count = number_within(node, 0, most);
  if (!count) {
    return must_be(fmt::format("a number of {} from 0 to {:.0f}", units, most),
                   "write it without quotes or a unit, such as 1.5");
  }
  // Upward, since a tiny limit must not become 0, which is none.
  return Value(std::chrono::ceil<Duration>(*count * unit));
}

Result<Value> read_score(const Node& node) {
  if (is_text(node) && normal_name(trim(node.text)) == "off") return Value(0U);
  const auto score = number_within(node, 1, best_score);
  if (!score || *score != std::floor(*score)) {
    return must_be(R"("off" or a whole number from 1 to 100)", "write it like 80");
  }
  return Value(static_cast<std::uint32_t>(*score));
}

Result<Value> read_limit(const Node& node) {
  const auto dollars = number_within(node, 0, highest_limit);
  if (!dollars) {
    return must_be(fmt::format("a number of dollars from 0 to {:.0f}", highest_limit),
                   "write it without quotes, such as 2.50; 0 is no limit");
  }
  return Value(limit_from_dollars(*dollars));
}

Result<Value> read_cores(const Node& node) {
  static const RE2 amount(R"((\d{1,4}(?:\.\d{1,3})?)(m?))");
  double cores = 0;
  std::string thousandths;
  if (!full_match(std::string(trim(node.text)), amount, &cores, &thousandths) || cores == 0)
    return must_be("a number of cores above 0", "write it like 2 or 0.5");
  return Value(fmt::format("{:g}", thousandths.empty() ? cores : cores / 1000));
}

/// Podman reads "4g" as Kubernetes does "4Gi", and to that "512m" is half a byte.
Result<Value> read_bytes(const Node& node) {
  static const RE2 amount(R"((\d{1,6}(?:\.\d{1,3})?) ?([mg])i?b?)");
  constexpr double least_mib = 32;
  double size = 0;
  std::string unit;
  const bool is_amount = full_match(lower_ascii(trim(node.text)), amount, &size, &unit);
  const double mib = std::ceil(unit == "g" ? size * 1024 : size);
  if (!is_amount || mib < least_mib)
    return must_be("an amount of memory, from 32Mi up", R"(write it like "512Mi" or "4Gi")");
  return Value(fmt::format("{:.0f}Mi", mib));
}

Result<Value> read_choice(const Type& type, const Node& node) {
  const std::string name = is_text(node) ? normal_name(trim(node.text)) : "";
  if (contains(type.choices, name)) return Value(name);
  return must_be(join(type.choices, " or "), suggest(name, type.choices));
}

/// Names become arguments of git and of agents, so none may pass for a flag.
Result<Value> read_name(const Node& node) {
  const std::string name(trim(node.text));
  if (!is_text(node) || name.empty() || name.size() > longest_name || name.starts_with('-') ||
      name != one_line(name)) {
    return must_be("a name", "write it in quotes, on one line, and with no \"-\" in front");
  }
  return Value(name);
}

/// The texts of a list, or one text alone, trimmed and without the empty ones.
std::optional<Words> one_or_many(const Node& node) {
  if (node.kind == Node::Kind::null) return Words{};
  // A list with a slip in it arrives from a command line as one text.
  const bool is_one = is_text(node) && !trim(node.text).starts_with("[\"");
  auto texts = is_one ? Words{node.text} : list_of(node, is_text);
  if (!texts) return std::nullopt;
  for (std::string& text : *texts) text = std::string(trim(text));
  std::erase(*texts, "");
  return texts;
}

Result<Value> read_names(const Node& node) {
  const auto texts = one_or_many(node);
  if (!texts) return must_be("a list of names", R"(write it like ["spare", "codex"])");
  Words names;
  for (const std::string& text : *texts) {
    for (const std::string_view name : split(text, ','))
      names.push_back(
          std::get<std::string>(GRID_TRY(read_name({Node::Kind::text, std::string(name)}))));
  }
  return Value(std::move(names));
}

bool is_inside_project(const fs::path& path) {
  return !path.empty() && path.is_relative() && *path.begin() != "." && *path.begin() != ".." &&
         *path.begin() != ".git";
}

Result<Value> read_globs(const Node& node) {
  Failure unfit = must_be("a list of patterns of files inside the project",
                          R"(write it like ["build/reports/*.xml"])");
  auto globs = one_or_many(node);
  if (!globs) return unfit;
  for (std::string& glob : *globs) {
    glob = fs::path(glob).lexically_normal();
    if (!is_inside_project(glob) || glob.starts_with("~/")) return unfit;
  }
  return Value(std::move(*globs));
}

Result<Value> read_folder(const Node& node) {
  const fs::path folder = fs::path(trim(node.text)).lexically_normal();
  if (!is_text(node) || !is_inside_project(folder)) {
    return must_be("a folder inside the project", R"(write it like ".grid/missions")");
  }
  return Value(folder.string());
}

Result<Value> read_address(const Node& node) {
  const std::string url(trim(node.text));
  const bool is_url = (url.starts_with("https://") || url.starts_with("http://")) &&
                      url == one_line(url) && !contains(url, ' ');
  if (!is_text(node) || !(url.empty() || is_url)) {
    return must_be("an address that starts with https:// or http://", "put it in double quotes");
  }
  return url.empty() ? Value() : Value(url);
}

/// In one spelling, and of a URL only the host and the port: the rest may hold a password.
Result<Value> read_hosts(const Node& node) {
  const auto is_fit = [](const Node& entry) {
    return is_text(entry) || entry.kind == Node::Kind::number;
  };
  Failure unfit = must_be("a list of hosts, with a port for each on this machine",
                          R"(write it like ["example.com", "*.example.org", "localhost:5432"], )"
                          R"(or "*" for all)");
  if (node.kind == Node::Kind::null) return Value(Words{});
  const auto typed = is_fit(node) ? Words{node.text} : list_of(node, is_fit);
  if (!typed) return unfit;
  Words hosts;
  for (const std::string& text : *typed) {
    if (trim(text).empty()) continue;
    const auto entry = network::parse_allowed(text);
    if (!entry) return unfit;
    if (!contains(hosts, network::spell(*entry))) hosts.push_back(network::spell(*entry));
  }
  return Value(std::move(hosts));
}

/// So that the file gets no more of what was pasted than the log does.
Node respell_hosts(Node typed) {
  const Result<Value> hosts = read_hosts(typed);
  if (!hosts || typed.kind == Node::Kind::null) return typed;
  return node_of_value({Form::hosts}, *hosts);
}

Result<Value> read_text_or_none(const Node& node, std::string_view what, const char* hint) {
  if (node.kind != Node::Kind::null && !is_text(node)) return must_be(what, hint);
  return Value(std::string(trim(node.text)));
}

Result<Value> read_commands(const Node& node) {
  auto commands = one_or_many(node);
  if (commands) return Value(std::move(*commands));
  return must_be("a list of shell commands", R"(write it like ["make lint"], or [] for none)");
}

/// In the board's order, however they are written.
Result<Value> read_stages(const Node& node) {
  Words stages(std::begin(Names<Stage>::all), std::end(Names<Stage>::all));
  auto typed = list_of(node, is_text);
  if (!typed)
    return must_be("a list of stages", R"(write it like ["inbox", "doing", "review", "closed"])");
  for (std::string& name : *typed) {
    name = normal_name(trim(name));
    if (!contains(stages, name)) return must_be("a list of stages", suggest(name, stages));
  }
  std::erase_if(stages, [&](const std::string& name) { return !contains(*typed, name); });
  return Value(std::move(stages));
}

Result<Value> read_zone(const Node& node) {
  if (!is_text(node)) return must_be("a time zone's name", R"(write it like "Europe/Riga")");
  const std::string name(trim(node.text));
  const auto zone = find_zone(name);
  if (!zone) return must_be("a time zone that this machine knows", zone.error().hint);
  return Value(name);
}

Result<Value> read_secret(const Node& node) {
  if (!is_text(node)) return must_be("text", "put it in double quotes");
  return Value(node.text);
}

Result<Value> read_variables(const Node& node) {
  auto names = list_of(node, is_variable_name);
  if (!names) return must_be("a list of variables' names", R"(write it like ["DATABASE_URL"])");
  for (std::string& name : *names) name = std::string(trim(name));
  return Value(std::move(*names));
}

Result<Value> read_argv(const Node& node) {
  auto argv = list_of(node, is_text);
  if (!argv || argv->empty() || argv->front().empty()) {
    return must_be("a list of a program and its arguments",
                   R"(write it like ["./my-agent", "--flag"])");
  }
  return Value(std::move(*argv));
}

Result<Value> read_paths(const Node& node) {
  auto paths = list_of(node, [](const Node& path) {
    return is_text(path) && (path.text.starts_with('/') || path.text.starts_with("~/"));
  });
  if (paths) return Value(std::move(*paths));
  return must_be("a list of whole paths", R"(write it like ["~/.terraform.d", "/srv/cache"])");
}

bool takes_text(Form form) {
  return contains(std::array{Form::choice, Form::name, Form::command, Form::prose, Form::secret,
                             Form::zone, Form::folder, Form::address, Form::bytes},
                  form);
}

bool takes_text_or_list(Form form) {
  return form == Form::names || form == Form::commands || form == Form::globs ||
         form == Form::hosts;
}

bool is_meant_as_json(Form form, const Node& json) {
  if (json.kind == Node::Kind::text || json.kind == Node::Kind::null) return true;
  return takes_text_or_list(form) ? json.kind == Node::Kind::list : !takes_text(form);
}

std::string show_words(Form form, Words words) {
  if (form == Form::argv) words = mask_arguments(words);
  for (std::string& word : words) {
    word = json_string(form == Form::commands ? mask_secrets(word) : word);
  }
  return "[" + join(words, ", ") + "]";
}

std::string show_text(Form form, const std::string& text) {
  if (form == Form::secret || form == Form::address) return json_string(masked);
  return json_string(form == Form::command || form == Form::prose ? mask_secrets(text) : text);
}

std::string show_number(double number) {
  return fmt::format("{:.15g}", number);
}

Duration unit_of(Form form) {
  if (form == Form::days) return std::chrono::days(1);
  return form == Form::hours ? Duration(std::chrono::hours(1)) : std::chrono::seconds(1);
}

std::string show_duration(Form form, Duration duration) {
  return show_number(std::chrono::duration<double, std::milli>(duration) / unit_of(form));
}

std::string show_count(Form form, std::uint32_t count) {
  return form == Form::score && count == 0 ? json_string("off") : std::to_string(count);
}

}  // namespace

Result<Value> read_value(const Type& type, const Node& node) {
  switch (type.form) {
    case Form::flag:
      return read_flag(node);
    case Form::count:
      return read_count(node);
    case Form::seconds:
      return read_seconds(node);
    case Form::dollars:
      return read_limit(node);
    case Form::cores:
      return read_cores(node);
    case Form::bytes:
      return read_bytes(node);
    case Form::choice:
      return read_choice(type, node);
    case Form::name:
      return read_name(node);
    case Form::command:
      return read_text_or_none(node, "a shell command as one text",
                               R"(write it like "make test", or "" for none)");
    case Form::commands:
      return read_commands(node);
    case Form::names:
      return read_names(node);
    case Form::globs:
      return read_globs(node);
    case Form::hosts:
      return read_hosts(node);
    case Form::prose:
      return read_text_or_none(node, "one text",
                               R"(put it in double quotes, with \n for a new line)");
    case Form::stages:
      return read_stages(node);
    case Form::zone:
      return read_zone(node);
    case Form::secret:
      return read_secret(node);
    case Form::variables:
      return read_variables(node);
    case Form::paths:
      return read_paths(node);
    case Form::argv:
      return read_argv(node);
    case Form::hours:
      return read_span(node, unit_of(type.form), "hours");
    case Form::days:
      return read_span(node, unit_of(type.form), "days");
    case Form::score:
      return read_score(node);
    case Form::folder:
      return read_folder(node);
    case Form::address:
      return read_address(node);
    case Form::group:
      break;
  }
  return Value();
}

Node node_of_text(const Type& type, const std::string& text) {
  std::string word = lower_ascii(trim(text));
  if (type.form == Form::flag) {
    if (contains(Words{"true", "yes", "on", "1"}, word)) return {Node::Kind::flag, "true"};
    if (contains(Words{"false", "no", "off", "0"}, word)) return {Node::Kind::flag, "false"};
  }
  const bool has_dollar_sign = type.form == Form::dollars && word.starts_with('$');
  auto json = parse_document(has_dollar_sign ? word.substr(1) : text, {});
  const bool is_meant = json && is_meant_as_json(type.form, *json);
  Node node = is_meant ? std::move(*json) : Node{Node::Kind::text, text};
  return type.form == Form::hosts ? respell_hosts(std::move(node)) : node;
}

bool is_a_list(Form form) {
  return takes_text_or_list(form) || form == Form::variables || form == Form::paths;
}

Node node_of_value(const Type& type, const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return {Node::Kind::text, *text};
  if (const auto* words = std::get_if<Words>(&value)) {
    Node list{Node::Kind::list};
    for (const std::string& word : *words) list.children.push_back({Node::Kind::text, word});
    return list;
  }
  return node_of_text(type, show_value(type, value));  // Only texts are masked.
}

std::string show_value(const Type& type, const Value& value) {
  const Form form = type.form;
  return std::visit(Match{
                        [](std::monostate) { return std::string("null"); },
                        [](bool flag) { return std::string(flag ? "true" : "false"); },
                        [&](std::uint32_t count) { return show_count(form, count); },
                        [&](Duration duration) { return show_duration(form, duration); },
                        [](Money money) { return show_number(dollars_of(money)); },
                        [&](const std::string& text) { return show_text(form, text); },
                        [&](const Words& words) { return show_words(form, words); },
                    },
                    value);
}

}  // namespace grid::settings
