// `gridctl mcp`: standard input and output on one side, the daemon on the other.

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/mcp/server.hpp"
#include "cli/render/cards.hpp"
#include "events/home.hpp"
#include "events/support/json.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

// A reply has to fit into a model's context.
constexpr std::size_t most_cards = 200;
constexpr std::size_t most_missions = 10;
constexpr std::size_t most_events = 100;
constexpr std::size_t most_output_bytes = 100 * limits::kib;

template <class T>
std::size_t cut_to(std::vector<T>& items, std::size_t most) {
  const std::size_t beyond = items.size() - std::min(items.size(), most);
  items.resize(items.size() - beyond);
  return beyond;
}

mcp::Told tell(Outcome outcome) {
  if (const auto* error = outcome.as<Error>()) return {{to_json(*error)}, true};
  mcp::Told told;
  std::size_t left_out = 0;
  if (outcome.is<CardList>()) {
    std::vector<CardView>& cards = outcome.edit<CardList>().cards;
    left_out = cut_to(cards, most_cards);
    told.texts.push_back(render_card_list(cards, {}));
  } else if (const auto* output = outcome.as<Output>()) {
    told.texts.push_back(valid_utf8(output->text.substr(0, most_output_bytes)));
    if (output->text.size() > most_output_bytes) told.texts.emplace_back("The rest is cut off.");
  } else {
    if (outcome.is<MissionList>())
      left_out = cut_to(outcome.edit<MissionList>().missions, most_missions);
    if (outcome.is<LogPage>() && cut_to(outcome.edit<LogPage>().records, most_events) > 0) {
      LogPage& page = outcome.edit<LogPage>();
      page.after = page.records.back().seq;
      page.more = true;
    }
    told.texts.push_back(to_json(outcome));
  }
  if (left_out > 0) told.texts.push_back(fmt::format("{} more are left out.", left_out));
  return told;
}

/// Hands on each line of standard input. Of one that is too long, only enough to tell that.
void read_lines(const std::function<void(std::string_view)>& take) {
  std::string line;
  std::array<char, 64 * limits::kib> buffer{};
  while (true) {
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return take(line);
    const auto pieces = split(std::string_view(buffer.data(), count), '\n');
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (i > 0) take(std::exchange(line, {}));
      if (line.size() <= mcp::longest_message) line += pieces[i];
    }
  }
}

}  // namespace

Result<Exit> serve_mcp(Context& context) {
  std::vector<std::string> warnings;
  Client client(context.arguments.text("project"),
                [&](const std::string& warning) { warnings.push_back(warning); });
  client.as_agent = true;
  const auto perform = [&](Ask ask) {
    Result<Outcome> outcome = client.exchange(std::move(ask), {});
    mcp::Told told = tell(outcome ? std::move(*outcome) : Outcome{outcome.error()});
    for (const std::string& warning : std::exchange(warnings, {}))
      told.texts.push_back("Warning: " + warning);
    return told;
  };
  const mcp::Server server(mcp::tools_for(parse_count(own_variable("GRID_CARD"))), perform);
  read_lines([&](std::string_view line) {
    if (const auto reply = server.answer(line)) context.console.print(*reply + "\n");
  });
  return Exit::done;
}

}  // namespace grid::cli
