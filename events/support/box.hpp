#pragma once

#include <optional>
#include <utility>

namespace grid {

/// A std::optional that keeps its value on the heap, for what is large and mostly absent. It owns a
/// plain pointer, since a unique_ptr for each kind of value slows every compilation down.
template <class T>
class Box {
 public:
  // NOLINTBEGIN(google-explicit-constructor): it converts as std::optional does.
  Box() = default;
  Box(std::nullopt_t /*none*/) {}
  Box(T value) : value_(new T(std::move(value))) {}
  Box(std::optional<T> value) : Box(value ? Box(std::move(*value)) : Box()) {}
  // NOLINTEND(google-explicit-constructor)
  Box(const Box& other) : value_(other ? new T(*other) : nullptr) {}
  Box(Box&& other) noexcept : value_(other.value_) { other.value_ = nullptr; }
  ~Box() { delete value_; }

  Box& operator=(Box other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }

  bool has_value() const { return value_ != nullptr; }
  explicit operator bool() const { return has_value(); }

  const T& operator*() const { return *value_; }
  T& operator*() { return *value_; }
  const T* operator->() const { return value_; }
  T* operator->() { return value_; }

  const T& value() const { return has_value() ? *value_ : throw std::bad_optional_access(); }
  T value_or(T fallback) const { return has_value() ? *value_ : fallback; }

  T& emplace() { return *(*this = Box(T())); }
  void reset() { *this = Box(); }

  friend bool operator==(const Box& one, const Box& other) {
    return one && other ? *one == *other : !one && !other;
  }

 private:
  T* value_ = nullptr;
};

}  // namespace grid
