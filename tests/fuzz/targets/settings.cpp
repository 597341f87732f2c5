// A settings file, and then a key and a value for `gridctl config set`.

#include "effects/settings/change.hpp"
#include "tests/fuzz/target.hpp"

namespace grid::fuzz {
namespace {

using namespace settings;

void write_again(std::string_view bytes) {
  const Result<Node> root = parse_document(bytes, "file");
  if (!is_accepted(root)) return;
  const std::string written = render_document(*root);
  const Result<Node> again = parse_document(written, "file");
  expect(again.has_value(), "what Grid writes can be read", written);
  expect_same(render_document(*again), written, "it reads back the same");
}

void set(const std::string& bytes, const Change& change) {
  const auto changed = apply_changes(bytes, FileKind::workspace, {change});
  if (!is_accepted(changed) || *changed == bytes) return;
  expect(read_settings(*changed, "file", FileKind::workspace).has_value(),
         "a changed file can be read", *changed);
  expect(apply_changes(*changed, FileKind::workspace, {change}) == changed,
         "setting it again changes nothing", *changed);
}

}  // namespace

void try_input(std::string_view input) {
  const auto texts = texts_in(input, 3);
  write_again(texts[0]);
  for (const FileKind kind : {FileKind::workspace, FileKind::project, FileKind::claude})
    is_accepted(read_settings(texts[0], "file", kind));
  const Result<Change> change = parse_change(std::string(texts[1]), std::string(texts[2]));
  if (is_accepted(change)) set(std::string(texts[0]), *change);
}

}  // namespace grid::fuzz
