#include "events/json.hpp"

#include <capnp/dynamic.h>
#include <kj/debug.h>

#include <array>
#include <charconv>

#include "events/quotations.hpp"
#include "events/reflection.hpp"
#include "events/schema/rpc.codec.hpp"
#include "events/text.hpp"

namespace grid {
namespace {

using namespace reflection;
using Value = capnp::DynamicValue;

/// These are not shown themselves, but spelled out in the records beside them.
constexpr const char* quotations_field = "quotations";

std::string number(double value) {
  std::array<char, 400> text{};
  const auto written = std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed);
  return {text.data(), written.ptr};
}

template <class T>
bool holds(const capnp::DynamicStruct::Reader& message) {
  return message.getSchema() == capnp::Schema::from<typename WireOf<T>::Type>();
}

template <class T>
T value_in(const capnp::DynamicStruct::Reader& message) {
  T value;
  unpack(message.as<typename WireOf<T>::Type>(), value);
  return value;
}

bool is_blank(const Value::Reader& value) {
  return value.getType() == Value::TEXT ? value.as<capnp::Text>().size() == 0
                                        : value.as<std::uint64_t>() == 0;
}

class Renderer {
 public:
  explicit Renderer(BlobReader read = {}) : read_(std::move(read)) {}

  template <class T>
  std::string render(const T& value) const {
    capnp::MallocMessageBuilder message;
    auto root = message.initRoot<typename WireOf<T>::Type>();
    pack(root, value);
    return object(root.asReader());
  }

 private:
  std::string any(const Value::Reader& value) const {
    switch (value.getType()) {
      case Value::BOOL:
        return value.as<bool>() ? "true" : "false";
      case Value::INT:
        return std::to_string(value.as<std::int64_t>());
      case Value::UINT:
        return std::to_string(value.as<std::uint64_t>());
      case Value::FLOAT:
        return number(value.as<double>());
      case Value::TEXT:
        return json_string(string_of(value.as<capnp::Text>()));
      case Value::DATA:
        return json_string(hex(string_of(value.as<capnp::Data>())));
      case Value::ENUM:
        return json_string(
            spelling(KJ_ASSERT_NONNULL(value.as<capnp::DynamicEnum>().getEnumerant())));
      case Value::LIST:
        return list(value.as<capnp::DynamicList>());
      case Value::STRUCT:
        return object(value.as<capnp::DynamicStruct>());
      default:
        return "null";
    }
  }

  static std::string string_of(const auto& reader) {
    std::string text;
    unpack(reader, text);
    return text;
  }

  std::string list(const capnp::DynamicList::Reader& elements) const {
    std::vector<std::string> parts;
    for (const auto& element : elements) parts.push_back(any(element));
    return "[" + join(parts, ",") + "]";
  }

  std::string object(const capnp::DynamicStruct::Reader& message) const {
    if (holds<Note>(message)) return json_string(spell_out(value_in<Note>(message), read_));
    if (holds<Money>(message)) {
      return number(static_cast<double>(value_in<Money>(message).micros) / 1e6);
    }
    if (holds<Record>(message)) return to_json(value_in<Record>(message), read_);
    // A union stands for whichever member it holds.
    KJ_IF_MAYBE (chosen, message.which()) {
      return any(message.get(*chosen));
    }
    KJ_IF_MAYBE (field, message.getSchema().findFieldByName(quotations_field)) {
      std::vector<Quotation> quotations;
      unpack(message.get(*field).as<capnp::List<wire::Quotation>>(), quotations);
      const Renderer quoting(reader_of(quotations));
      return holds<LogPage>(message) ? quoting.any(message.get("records"))
                                     : quoting.fields(message);
    }
    return fields(message);
  }

  std::string fields(const capnp::DynamicStruct::Reader& message) const {
    std::vector<std::string> members;
    for (const auto& field : message.getSchema().getFields()) {
      if (field.getProto().getName() == quotations_field) continue;
      const std::string unit = has(field, Mark::duration) ? "_seconds" : "";
      const std::string key = split_words(field.getProto().getName().cStr(), '_') + unit;
      members.push_back(json_string(key) + ":" + member(message, field));
    }
    return "{" + join(members, ",") + "}";
  }

  std::string member(const capnp::DynamicStruct::Reader& message,
                     const capnp::StructSchema::Field& field) const {
    if (has(field, Mark::optional) && !message.has(field)) return "null";
    const Value::Reader value = message.get(field);
    if (has(field, Mark::nullable) && is_blank(value)) return "null";
    if (has(field, Mark::duration)) return number(value.as<double>() / 1000);
    if (!has(field, Mark::time)) return any(value);
    const Time time{Duration{value.as<std::int64_t>()}};
    return time == Time{} ? "null" : json_string(format_time(time));
  }

  BlobReader read_;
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
  return Renderer().render(value);
}

template std::string to_json(const Author&);
template std::string to_json(const Backup&);
template std::string to_json(const Blame&);
template std::string to_json(const Briefing&);
template std::string to_json(const CardView&);
template std::string to_json(const CheckResult&);
template std::string to_json(const Checkup&);
template std::string to_json(const Disc&);
template std::string to_json(const Explanation&);
template std::string to_json(const Exported&);
template std::string to_json(const LogPage&);
template std::string to_json(const PublicKey&);
template std::string to_json(const Redaction&);
template std::string to_json(const Repair&);
template std::string to_json(const Seal&);
template std::string to_json(const ServerStatus&);
template std::string to_json(const Settings&);
template std::string to_json(const Timeline&);
template std::string to_json(const Verified&);

std::string to_json(const Event& event, const BlobReader& read) {
  return Renderer(read).render(event);
}

std::string to_json(const Error& error) {
  return R"({"error":{"code":)" + json_string(error.code) + R"(,"message":)" +
         json_string(error.message) + R"(,"hint":)" + json_string(error.hint) + "}}";
}

std::string to_json(const Record& record, const BlobReader& read) {
  const Renderer renderer(read);
  const auto or_null = [](std::uint64_t id) { return id == 0 ? "null" : std::to_string(id); };
  return R"({"seq":)" + std::to_string(record.seq) +              //
         R"(,"time":)" + json_string(format_time(record.time)) +  //
         R"(,"card":)" + or_null(record.card) +                   //
         R"(,"type":)" + json_string(type_of(record.event)) +     //
         R"(,"actor":)" + renderer.render(record.author) +        //
         R"(,"cause":)" + or_null(record.cause) +                 //
         R"(,"data":)" + renderer.render(record.event) + "}";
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
