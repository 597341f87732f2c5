#include "replay/audit/report/page.hpp"

#include <map>

#include "events/sentences/sentence.hpp"
#include "events/support/text.hpp"

namespace grid::replay::audit {
namespace {

constexpr std::string_view styles = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 66rem;
       margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: break-word; }
h1 { font-size: 1.8rem; margin: 0 0 .25rem; }
h2 { font-size: 1.25rem; margin: 2.5rem 0 .75rem; }
p, ul { margin: 0 0 .5rem; }
ul { padding-left: 1.2rem; }
a { color: #1456b0; }
.quiet, thead th { color: #586374; }
code, pre { font: 13px/1.45 ui-monospace, monospace; overflow-wrap: anywhere; }
pre, blockquote { white-space: pre-wrap; overflow-wrap: anywhere; margin: .25rem 0; }
pre { background: #f4f6f8; padding: .6rem .8rem; border-radius: 4px; }
blockquote { border-left: 3px solid #d5dae1; padding-left: .6rem; }
summary { cursor: pointer; color: #1456b0; }
table { border-collapse: collapse; width: 100%; font-size: 14px; margin-bottom: .5rem; }
th, td { text-align: left; vertical-align: top; padding: .3rem .9rem .3rem 0; }
th { font-weight: 500; }
tbody tr { border-top: 1px solid #e6e9ee; }
time, .badge, .tight { white-space: nowrap; }
.badge { font-size: 13px; padding: .05rem .5rem; border-radius: 1rem; background: #e8ebf0; }
.good { background: #dcf3e3; color: #14532d; }
.warning { background: #fdeccb; color: #713f12; }
.figures { display: flex; flex-wrap: wrap; gap: .75rem; margin: 1.25rem 0; }
.figures div { flex: 1 1 9rem; border: 1px solid #d5dae1; border-radius: 6px; padding: .6rem .9rem; }
.figures b { display: block; font-size: 1.7rem; }
section { border: 1px solid #d5dae1; border-radius: 6px; padding: 1rem 1.25rem; margin: 2rem 0; }
section h2 { margin: 0; }
dl { display: grid; grid-template-columns: 10.5rem minmax(0, 1fr); margin: .75rem 0 0; }
dt, dd { margin: 0; padding: .6rem 0; border-top: 1px solid #d5dae1; }
dt { font-weight: 600; }
@media (max-width: 46rem) { dl { display: block; } dd { border: 0; overflow-x: auto; } }
@media print { body { margin: 0; } section { break-before: page; border: 0; padding: 0; } }
)";

}  // namespace

void Page::put_up_to_gap(std::string_view& markup) {
  const std::size_t gap = markup.find("{}");
  job.write(markup.substr(0, gap));
  markup = markup.substr(gap).substr(2);
}

void Page::show(std::string_view text) {
  static const std::map<char, std::string_view> entities{
      {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'&', "&amp;"}};
  for (const std::string_view piece : pieces_of(text)) {
    const std::string safe = printable(piece);
    std::string_view rest = safe;
    for (std::size_t at = 0; (at = rest.find_first_of("<>\"&")) != std::string_view::npos;) {
      job.write(rest.substr(0, at));
      job.write(entities.at(rest[at]));
      rest.remove_prefix(at + 1);
    }
    job.write(rest);
  }
}

void Page::show(std::uint64_t number) {
  job.write(std::to_string(number));
}

void Page::show(Time time) {
  const std::string exact = format_time(time);
  put(R"(<time datetime="{}">{} {}</time>)", exact, exact.substr(0, 10), exact.substr(11, 8));
}

void Page::put_badge(Tone tone, std::string_view words) {
  const char* look = tone == Tone::good ? " good" : tone == Tone::warning ? " warning" : "";
  put(R"(<span class="badge{}">{}</span>)", look, words);
}

void Page::put_sentence(const Record& record) {
  const Sentence sentence = describe_event(record.event, job.reader(record.seq), Zone::utc);
  show(sentence.text);
  put_quotation(sentence.detail);
  for (const std::string& point : sentence.points) put_quotation(point);
}

void Page::put_quotation(std::string_view text) {
  if (!text.empty()) put("<blockquote>{}</blockquote>", trim(text));
}

void Page::put_content(std::string_view label, const std::optional<Blob>& blob, Seq seq) {
  if (!job.order.with_content || !blob || blob->size == 0) return;
  put("<details><summary>{}</summary><pre>{}</pre></details>\n", label, job.reader(seq)(*blob));
}

void Page::put_head(std::string_view title) {
  put(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{}</title>
<style>)",
      title);
  job.write(styles);
  put("</style>\n</head>\n<body>\n");
}

}  // namespace grid::replay::audit
