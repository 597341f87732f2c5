// A Cap'n Proto compiler plugin. For each schema NAME.capnp it writes
//   NAME.hpp        plain, comparable C++ values that need no Cap'n Proto header
//   NAME.codec.hpp  pack() and unpack() between those values and their messages
//   NAME.codec.cpp
// so that a type is declared once, and rules work on ordinary structs. A struct's serialize() hands
// all its fields to a visitor, which is how snapshots are written and blobs are found.

#include <capnp/schema-loader.h>
#include <capnp/serialize.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "events/support/reflection.hpp"

namespace grid::codegen {
namespace {

using namespace reflection;
using Field = capnp::StructSchema::Field;
using Kind = capnp::schema::Type;

struct Files {
  std::string values;
  std::string declarations;
  std::string definitions;
};

std::string name_of(const capnp::Schema& schema) {
  return schema.getShortDisplayName();
}

std::string member_name(const Field& field) {
  return split_words(field.getProto().getName().cStr(), '_');
}

std::string accessor(const std::string& verb, const Field& field) {
  std::string name = field.getProto().getName();
  name[0] = static_cast<char>(std::toupper(name[0]));
  return verb + name;
}

std::string type_name(const capnp::Type& type) {
  switch (type.which()) {
    case Kind::BOOL:
      return "bool";
    case Kind::INT32:
      return "std::int32_t";
    case Kind::INT64:
      return "std::int64_t";
    case Kind::UINT16:
      return "std::uint16_t";
    case Kind::UINT32:
      return "std::uint32_t";
    case Kind::UINT64:
      return "std::uint64_t";
    case Kind::FLOAT64:
      return "double";
    case Kind::TEXT:
    case Kind::DATA:
      return "std::string";
    case Kind::LIST:
      return "std::vector<" + type_name(type.asList().getElementType()) + ">";
    case Kind::ENUM:
      return name_of(type.asEnum());
    case Kind::STRUCT:
      return name_of(type.asStruct());
    default:
      throw std::runtime_error("a schema uses a type that codegen does not know");
  }
}

std::string type_name(const Field& field) {
  if (is_unset_or_value(field)) return "std::optional<" + type_name(value_of(field)) + ">";
  if (has(field, Mark::time)) return "Time";
  if (has(field, Mark::duration)) return "Duration";
  const std::string plain = type_name(field.getType());
  if (!has(field, Mark::optional)) return plain;
  const bool is_small = field.getType().asStruct().getFields().size() <= 2;
  return (is_small ? "std::optional<" : "Box<") + plain + ">";
}

/// The statement that stores `value` in `field` of the builder `out`.
std::string store(const Field& field, const std::string& out, const std::string& value) {
  const std::string init = out + "." + accessor("init", field);
  const std::string set = out + "." + accessor("set", field);
  switch (field.getType().which()) {
    case Kind::STRUCT:
      return "pack(" + init + "(), " + value + ");";
    case Kind::LIST:
      return "if (!" + value + ".empty()) pack_list(" + init + "(" + value + ".size()), " + value +
             ");";
    case Kind::TEXT:
      return "if (!" + value + ".empty()) " + set + "(as_text(" + value + "));";
    case Kind::DATA:
      return "if (!" + value + ".empty()) " + set + "(as_data(" + value + "));";
    case Kind::ENUM:
      return set + "(static_cast<wire::" + type_name(field.getType()) + ">(" + value + "));";
    default:
      return set + "(as_number(" + value + "));";
  }
}

std::string pack_field(const Field& field) {
  const std::string value = "in." + member_name(field);
  if (is_unset_or_value(field)) {
    const std::string group = "out." + accessor("get", field) + "()";
    // Empty text is a value here, so it must not be left out.
    const std::string set = value_of(field).getType().isText()
                                ? group + ".setValue(as_text(*" + value + "));"
                                : store(value_of(field), group, "*" + value);
    return "if (" + value + ") " + set;
  }
  if (has(field, Mark::optional)) return "if (" + value + ") " + store(field, "out", "*" + value);
  return store(field, "out", value);
}

std::string unpack_field(const Field& field) {
  const std::string get = "in." + accessor("get", field) + "()";
  const std::string target = "out." + member_name(field);
  if (is_unset_or_value(field)) {
    return "if (" + get + ".isValue()) unpack(" + get + ".getValue(), " + target + ".emplace());";
  }
  if (has(field, Mark::optional)) {
    return "if (in." + accessor("has", field) + "()) unpack(" + get + ", " + target +
           ".emplace());";
  }
  return "unpack(" + get + ", " + target + ");";
}

void write_codec(const std::string& name, const std::string& packs, const std::string& unpacks,
                 Files& files) {
  const std::string builder = "wire::" + name + "::Builder";
  const std::string reader = "wire::" + name + "::Reader";
  const std::string unused = "[[maybe_unused]] ";
  files.declarations += "template <> struct WireOf<" + name + "> { using Type = wire::" + name +
                        "; };\nvoid pack(" + builder + ", const " + name + "&);\nvoid unpack(" +
                        reader + ", " + name + "&);\n";
  files.definitions += "void pack(" + unused + builder + " out, " + unused + "const " + name +
                       "& in) {\n" + packs + "}\n\nvoid unpack(" + unused + reader + " in, " +
                       unused + name + "& out) {\n" + unpacks + "}\n\n";
}

void write_struct(const capnp::StructSchema& schema, Files& files) {
  const std::string name = name_of(schema);
  std::string packs;
  std::string unpacks;
  std::string members;
  files.values += "struct " + name + " {\n";
  for (const Field& field : schema.getFields()) {
    files.values += "  " + type_name(field) + " " + member_name(field) + "{};\n";
    members += (members.empty() ? "" : ", ") + ("this->" + member_name(field));
    packs += "  " + pack_field(field) + "\n";
    unpacks += "  " + unpack_field(field) + "\n";
  }
  files.values +=
      "  template <class Visitor> void serialize([[maybe_unused]] Visitor& visit_all) {" +
      (members.empty() ? "" : " visit_all(" + members + "); ") + "}\n";
  files.values += "  bool operator==(const " + name + "&) const = default;\n};\n\n";
  write_codec(name, packs, unpacks, files);
}

/// The parts of a union's code that have a line for each member.
struct UnionLines {
  std::string declarations;
  std::string constructors;
  std::string visits;
  std::string comparisons;
  std::string packs;
  std::string unpacks;
  std::string names;

  void add(const std::string& name, const Field& field) {
    const std::string type = type_name(field);
    const std::string index = std::to_string(field.getProto().getDiscriminantValue());
    const std::string label = "    case " + index + ": ";
    const std::string member = "*static_cast<const " + type + "*>(member())";
    declarations += "  " + name + "(" + type +
                    ");\n  static constexpr std::size_t index_of(const " + type + "*) { return " +
                    index + "; }\n";
    constructors += name + "::" + name + "(" + type + " value) { emplace<" + type +
                    ">() = std::move(value); }\n";
    visits += label + "return visitor(" + member + ");\n";
    comparisons += label + "return " + member + " == other.get<" + type + ">();\n";
    packs += label + store(field, "out", "in.get<" + type + ">()") + " break;\n";
    unpacks += label + "unpack(in." + accessor("get", field) + "(), out.emplace<" + type +
               ">()); break;\n";
    names += "\"" + split_words(field.getProto().getName().cStr(), '_') + "\", ";
  }
};

/// A struct that is nothing but a union of distinct structs becomes a Union.
void write_union(const capnp::StructSchema& schema, Files& files) {
  const std::string name = name_of(schema);
  UnionLines lines;
  for (const Field& field : schema.getUnionFields()) lines.add(name, field);
  const auto over = [](const std::string& index, const std::string& cases) {
    return "  switch (" + index + ") {\n" + cases + "    default: throw_unknown_member();\n  }\n";
  };
  const std::string comparison = "operator==(const " + name + "& other) const";
  files.values += "struct " + name + " : Union<" + name + "> {\n  " + name + "();\n" +
                  lines.declarations + "  bool " + comparison + ";\n" +
                  "  template <class Visitor> decltype(auto) visit(Visitor&& visitor) const {\n" +
                  over("index()", lines.visits) + "  }\n};\n";
  files.values += "template <> struct Names<" + name +
                  "> { static constexpr std::string_view all[] = {" + lines.names + "}; };\n\n";
  files.definitions += name + "::" + name + "() { static const " + name + " first{" +
                       type_name(schema.getUnionFields()[0]) + "{}}; *this = first; }\n" +
                       lines.constructors + "\nbool " + name + "::" + comparison +
                       " {\n  if (index() != other.index()) return false;\n" +
                       over("index()", lines.comparisons) + "}\n\n";
  write_codec(name, over("in.index()", lines.packs),
              over("static_cast<int>(in.which())", lines.unpacks), files);
}

void write_enum(const capnp::EnumSchema& schema, Files& files) {
  const std::string name = name_of(schema);
  std::string members;
  std::string names;
  for (const auto& enumerant : schema.getEnumerants()) {
    members += split_words(enumerant.getProto().getName().cStr(), '_') + ", ";
    names += "\"" + spelling(enumerant) + "\", ";
  }
  files.values += "enum class " + name + " : std::uint16_t { " + members + "};\n";
  files.values += "template <> struct Names<" + name +
                  "> { static constexpr std::string_view all[] = {" + names + "}; };\n\n";
}

Files translate(const capnp::SchemaLoader& loader, const capnp::Schema& file) {
  Files files;
  for (const auto& nested : file.getProto().getNestedNodes()) {
    const capnp::Schema schema = loader.get(nested.getId());
    if (schema.getProto().isEnum()) write_enum(schema.asEnum(), files);
    if (!schema.getProto().isStruct()) continue;
    const bool is_union = schema.asStruct().getUnionFields().size() > 0;
    (is_union ? write_union : write_struct)(schema.asStruct(), files);
  }
  return files;
}

std::string include(const std::string& stem, const std::string& ending) {
  return "#include \"events/schema/" + stem + ending + "\"\n";
}

void save(const std::string& path, const std::string& head, const std::string& body) {
  std::ofstream out(path);
  out.exceptions(std::ios::failbit | std::ios::badbit);
  out << "// Generated by events/codegen.\n" << head << "\nnamespace grid {\n\n" << body << "}\n";
}

void generate(const capnp::SchemaLoader& loader,
              const capnp::schema::CodeGeneratorRequest::RequestedFile::Reader& file) {
  const std::string stem = std::filesystem::path(file.getFilename().cStr()).stem();
  std::string value_head = "#pragma once\n#include \"events/support/value.hpp\"\n";
  std::string codec_head = "#pragma once\n#include \"events/support/codec.hpp\"\n" +
                           include(stem, ".hpp") + include(stem, ".capnp.h");
  for (const auto& import : file.getImports()) {
    const std::filesystem::path path = import.getName().cStr();
    if (path.is_absolute()) continue;
    value_head += include(path.stem(), ".hpp");
    codec_head += include(path.stem(), ".codec.hpp");
  }
  const Files files = translate(loader, loader.get(file.getId()));
  save(stem + ".hpp", value_head, files.values);
  save(stem + ".codec.hpp", codec_head, files.declarations);
  save(stem + ".codec.cpp", include(stem, ".codec.hpp"), files.definitions);
}

}  // namespace
}  // namespace grid::codegen

int main() {
  capnp::StreamFdMessageReader message(STDIN_FILENO);
  const auto request = message.getRoot<capnp::schema::CodeGeneratorRequest>();
  capnp::SchemaLoader loader;
  for (const auto& node : request.getNodes()) loader.load(node);
  for (const auto& file : request.getRequestedFiles()) grid::codegen::generate(loader, file);
}
