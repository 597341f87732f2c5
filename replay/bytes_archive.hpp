#pragma once
// Reads what cereal's BinaryOutputArchive wrote. Its own reader calls a stream for every field,
// which would be a large part of a daemon's start.

#include <cereal/archives/binary.hpp>
#include <cstring>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace grid::replay {

/// Cuts that many off the front. Throws if there are fewer.
inline std::string_view take(std::string_view& bytes, std::uint64_t size) {
  if (size > bytes.size()) throw std::runtime_error("a snapshot is cut short");
  return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

class BytesArchive : public cereal::InputArchive<BytesArchive, cereal::AllowEmptyClassElision> {
 public:
  explicit BytesArchive(std::string_view bytes) : InputArchive(this), bytes_(bytes) {}

  void read(void* into, std::size_t size) {
    if (size > 0) std::memcpy(into, take(bytes_, size).data(), size);
  }

 private:
  std::string_view bytes_;
};

template <class T>
requires std::is_arithmetic_v<T>
void load(BytesArchive& archive, T& number) {
  archive.read(&number, sizeof number);
}

template <class T>
void load(BytesArchive& archive, cereal::BinaryData<T>& bytes) {
  archive.read(bytes.data, bytes.size);
}

template <class T>
void load(BytesArchive& archive, cereal::NameValuePair<T>& named) {
  archive(named.value);
}

template <class T>
void load(BytesArchive& archive, cereal::SizeTag<T>& tag) {
  archive(tag.size);
}

}  // namespace grid::replay

template <>
struct cereal::traits::detail::get_output_from_input<grid::replay::BytesArchive> {
  using type = BinaryOutputArchive;
};
