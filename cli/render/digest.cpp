#include "cli/render/digest.hpp"

#include <fmt/core.h>

#include "cli/render/cards.hpp"
#include "cli/render/evidence.hpp"
#include "events/sentences/phrases.hpp"

namespace grid::cli {
namespace {

struct DigestPart {
  std::string_view heading;
  Tone tone = Tone::strong;
  std::string_view lists_the_rest;  // After "gridctl".
  std::string (*details)(const CardView&, const Layout&) = nullptr;
};

std::string how_it_waits(const CardView& card, const Layout& layout) {
  return render_excerpt(card.waiting->message, layout) +
         render_commands(ways_on(card, *card.waiting), layout);
}

std::string how_it_lands(const CardView& card, const Layout& layout) {
  return render_commands(
      {fmt::format("gridctl card diff {}", card.id), fmt::format("gridctl land {}", card.id)},
      layout);
}

std::string how_it_was_done(const CardView& card, const Layout& layout) {
  std::vector<std::string> facts;
  if (const auto& landed = card.delivered) facts.push_back(delivery_phrase(*landed));
  if (card.verification) facts.push_back(verification_phrase(*card.verification));
  facts.push_back(card.cost_usd ? cost_phrase(card.cost_usd, card.cost_is_partial)
                                : "cost unknown");
  std::string text = paragraph(safe_line(join(facts, " · ")), "    ", layout);
  for (const FindingView& found : card.unfixed) {
    text += render_excerpt(fmt::format("! Not fixed, {}: {}", name_of(found.severity),
                                       finding_phrase(found.file, found.line, found.title)),
                           layout);
  }
  return text;
}

std::string how_it_closed(const CardView& card, const Layout& layout) {
  return fmt::format("    {}", capitalised(name_of(*card.resolution))) +
         render_commands({fmt::format("gridctl why {}", card.id)}, layout);
}

std::string render_part(const DigestPart& part, const std::vector<CardView>& cards,
                        const Layout& layout) {
  constexpr std::size_t most = 5;
  if (cards.empty()) return "";
  const Style style = layout.style;
  std::string text = style.paint(part.tone, part.heading) +
                     style.paint(Tone::faint, fmt::format(" {}", cards.size())) + "\n";
  std::size_t left_out = 0;
  for (std::size_t at = 0; at < cards.size(); ++at) {
    // A grave finding is never hidden behind a count.
    if (at >= most && cards[at].unfixed.empty()) {
      ++left_out;
      continue;
    }
    text += "  " + headline(cards[at], style) + "\n" + part.details(cards[at], layout);
  }
  if (left_out == 0) return text + "\n";
  const std::string rest = fmt::format("  … {} more: gridctl {}", left_out, part.lists_the_rest);
  return text + style.paint(Tone::faint, rest) + "\n\n";
}

std::string totals_of(const Digest& digest) {
  const Expense& spent = digest.spent;
  std::string text = "No agent has finished a run since then.";
  if (spent.runs > 0) {
    text = fmt::format("{} took {} in all. Cost: {}.", counted(spent.runs, "agent run"),
                       format_duration(std::chrono::ceil<std::chrono::seconds>(spent.took)),
                       cost_phrase(spent.cost_usd, spent.unknown > 0));
  }
  if (digest.under_way > 0)
    text += fmt::format(" {} under way: gridctl status", counted(digest.under_way, "card"));
  return text + "\n";
}

}  // namespace

std::string render_to_land(const std::vector<CardView>& cards, const Layout& layout) {
  return render_part({"Ready to land", Tone::attention, "branch list", how_it_lands}, cards,
                     layout);
}

std::string render_digest(const Digest& digest, const Layout& layout) {
  constexpr std::string_view closed = "card list --stage closed";
  constexpr std::string_view waiting = "card list --waiting";
  const std::string since = digest.since == Time{} ? "the start" : local_time(digest.since);
  return layout.style.paint(Tone::strong, "Since " + since) + "\n\n" +
         render_part({"Done", Tone::good, closed, how_it_was_done}, digest.done, layout) +
         render_part({"Closed undone", Tone::strong, closed, how_it_closed}, digest.undone,
                     layout) +
         render_part({"Failed", Tone::bad, waiting, how_it_waits}, digest.failed, layout) +
         render_part({"Needs you", Tone::attention, waiting, how_it_waits}, digest.waiting,
                     layout) +
         render_to_land(digest.to_land, layout) + totals_of(digest);
}

}  // namespace grid::cli
