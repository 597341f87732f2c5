#include "events/support/json.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "events/money.hpp"
#include "events/quotations.hpp"
#include "events/schema/rpc.codec.hpp"
#include "events/support/reflection.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using namespace reflection;
using namespace std::string_view_literals;

/// What the schema says of a field, and its C++ type does not.
struct JsonField {
  std::string key;  // Quoted, and with its colon.
  bool is_nullable = false;
  bool is_bytes = false;
};

std::vector<JsonField> fields_of(const capnp::StructSchema& schema) {
  std::vector<JsonField> fields;
  for (const auto& field : schema.getFields()) {
    capnp::Type type = (is_unset_or_value(field) ? value_of(field) : field).getType();
    if (type.isList()) type = type.asList().getElementType();
    fields.push_back({json_string(key_of(field)) + ":", has(field, Mark::nullable), type.isData()});
  }
  return fields;
}

bool needs_no_escape(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
  });
}

class Writer {
 public:
  explicit Writer(BlobReader read = {}, SentenceWriter sentence = nullptr)
      : read_(std::move(read)), sentence_(sentence) {}

  template <class T>
  std::string render(const T& value) {
    if constexpr (std::is_same_v<T, CardView>) json_.reserve(2048);
    put(value, {});
    return std::exchange(json_, {});
  }

  std::string render_slim(const CardView& card) {
    static const std::vector<JsonField> fields = fields_of(capnp::Schema::from<wire::CardView>());
    std::size_t index = 0;
    auto put_all = [&](const auto&... members) {
      (put_unless_blank(members, fields[index++]), ...);
    };
    json_ += '{';
    const_cast<CardView&>(card).serialize(put_all);
    close('}');
    return std::exchange(json_, {});
  }

 private:
  void put(bool value, const JsonField& /*field*/) { json_ += value ? "true"sv : "false"sv; }

  void put(double value, const JsonField& /*field*/) {
    std::array<char, 400> text{};
    json_.append(text.data(),
                 std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed).ptr);
  }

  void put(const std::string& text, const JsonField& field) {
    if (field.is_nullable && text.empty()) return put_null();
    if (field.is_bytes) return put_text(hex(text));
    put_text(text);
  }

  void put(Time time, const JsonField& /*field*/) {
    time == Time{} ? put_null() : put_text(format_time(time));
  }

  void put(Duration took, const JsonField& field) {
    put(std::chrono::duration<double>(took).count(), field);
  }

  void put(const Money& money, const JsonField& field) { put(dollars_of(money), field); }

  void put(const Note& note, const JsonField& /*field*/) { put_text(spell_out(note, read_)); }

  void put(const Record& record, const JsonField& /*field*/) {
    json_ += to_json(record, read_);
    if (sentence_ == nullptr) return;
    json_.insert(json_.size() - 1, R"(,"sentence":)" + sentence_(record.event, read_));
  }

  void put(const LogPage& page, const JsonField& /*field*/) {
    json_ += Writer(reader_of(page.quotations), sentence_).render(page.records);
  }

  template <class T>
  void put(const std::optional<T>& value, const JsonField& field) {
    value ? put(*value, field) : put_null();
  }

  template <class T>
  void put(const Box<T>& value, const JsonField& field) {
    value ? put(*value, field) : put_null();
  }

  template <class T>
  void put(const std::vector<T>& elements, const JsonField& field) {
    json_ += '[';
    for (const T& element : elements) {
      put(element, field);
      json_ += ',';
    }
    close(']');
  }

  template <class T>
  void put(const T& value, const JsonField& field) {
    if constexpr (std::is_enum_v<T>) {
      put_text(name_of(value));
    } else if constexpr (std::is_integral_v<T>) {
      if (field.is_nullable && value == 0) return put_null();
      json_ += std::to_string(value);
    } else if constexpr (std::is_base_of_v<Union<T>, T>) {
      value.visit([&](const auto& member) { this->put(member, field); });
    } else if constexpr (requires { value.quotations; }) {
      Writer quoting(reader_of(value.quotations), sentence_);
      quoting.put_object(value);
      json_ += quoting.json_;
    } else {
      put_object(value);
    }
  }

  template <class T>
  void put_object(const T& value) {
    // Asking the schema takes far longer than writing, so it is asked once.
    static const std::vector<JsonField> fields =
        fields_of(capnp::Schema::from<typename WireOf<T>::Type>());
    [[maybe_unused]] std::size_t index = 0;
    auto put_all = [&](const auto&... members) { (put_member(members, fields[index++]), ...); };
    json_ += '{';
    const_cast<T&>(value).serialize(put_all);  // It only hands out the members.
    close('}');
  }

  template <class T>
  void put_member(const T& value, const JsonField& field) {
    json_ += field.key;
    put(value, field);
    json_ += ',';
  }

  /// These are not shown themselves, but spelled out in the records beside them.
  void put_member(const std::vector<Quotation>& /*quotations*/, const JsonField& /*field*/) {}

  template <class T>
  void put_unless_blank(const T& value, const JsonField& field) {
    if (!std::is_enum_v<T> && value == T{}) return;
    if constexpr (std::is_same_v<T, std::optional<Money>>) {
      if (value == Money{}) return;
    }
    put_member(value, field);
  }

  void put_null() { json_ += "null"sv; }

  void put_text(std::string_view text) {
    if (needs_no_escape(text)) {
      json_ += '"';
      json_ += text;
      json_ += '"';
    } else {
      json_ += json_string(text);
    }
  }

  void close(char bracket) {
    if (json_.back() == ',') json_.pop_back();
    json_ += bracket;
  }

  BlobReader read_;
  SentenceWriter sentence_;
  std::string json_;
};

std::string dotted(std::string_view member) {
  std::string type(member);
  type[type.find('_')] = '.';
  return type;
}

}  // namespace

std::string json_string(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string quoted = "\"";
  for (std::size_t i = 0; i < valid.size(); ++i) {
    const auto byte = static_cast<unsigned char>(valid[i]);
    // Some terminals obey U+0080 to U+009F, so those are escaped like the other controls.
    const bool is_c1 = byte == 0xC2 && static_cast<unsigned char>(valid[i + 1]) <= 0x9F;
    if (byte == '"' || byte == '\\') {
      quoted += {'\\', valid[i]};
    } else if (byte == '\n') {
      quoted += "\\n";
    } else if (byte < 0x20 || byte == 0x7F || is_c1) {
      i += is_c1 ? 1 : 0;
      quoted += "\\u00" + hex(std::string_view(valid).substr(i, 1));
    } else {
      quoted += valid[i];
    }
  }
  return quoted + "\"";
}

template <class T>
std::string to_json(const T& value) {
  return Writer().render(value);
}

template std::string to_json(const BranchView&);
template std::string to_json(const CardView&);
template std::string to_json(const ProjectSummary&);
template std::string to_json(const Settings&);
template std::string to_json(const std::vector<BranchView>&);
template std::string to_json(const std::vector<CardView>&);
template std::string to_json(const std::vector<LearningView>&);
template std::string to_json(const std::vector<MissionView>&);
template std::string to_json(const std::vector<ProjectSummary>&);
template std::string to_json(const std::vector<std::string>&);

std::string to_json(const Outcome& outcome, SentenceWriter sentence) {
  return Writer({}, sentence).render(outcome);
}

std::string to_json(const Event& event, const BlobReader& read) {
  return Writer(read).render(event);
}

std::string to_slim_json(const CardView& card) {
  return Writer().render_slim(card);
}

std::string to_json(const Error& error) {
  return R"({"error":{"code":)" + json_string(error.code) + R"(,"message":)" +
         json_string(error.message) + R"(,"hint":)" + json_string(error.hint) + "}}";
}

std::string to_json(const Record& record, const BlobReader& read) {
  Writer writer(read);
  const auto or_null = [](std::uint64_t id) { return id == 0 ? "null" : std::to_string(id); };
  return R"({"seq":)" + std::to_string(record.seq) +              //
         R"(,"time":)" + json_string(format_time(record.time)) +  //
         R"(,"card":)" + or_null(record.card) +                   //
         R"(,"type":)" + json_string(type_of(record.event)) +     //
         R"(,"actor":)" + writer.render(record.author) +          //
         R"(,"cause":)" + or_null(record.cause) +                 //
         R"(,"data":)" + writer.render(record.event) + "}";
}

std::string type_of(const Event& event) {
  return dotted(Names<Event>::all[event.index()]);
}

std::vector<std::string> event_types() {
  std::vector<std::string> types;
  for (const std::string_view member : Names<Event>::all) types.push_back(dotted(member));
  return types;
}

}  // namespace grid
