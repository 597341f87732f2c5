#pragma once
// What a schema's union becomes. A std::variant of a hundred members would be as large as the
// largest, and would take seconds to compile in every file that copies one.

#include <cstddef>
#include <memory>
#include <stdexcept>

namespace grid {

[[noreturn]] inline void throw_unknown_member() {
  throw std::runtime_error("it holds a value that this version of Grid does not know");
}

/// `Self` is generated. It has a constructor for each member, and `visit`. Copies share the member
/// until one of them is edited.
template <class Self>
class Union {
 public:
  std::size_t index() const { return index_; }

  template <class T>
  bool is() const {
    return index_ == Self::index_of(static_cast<const T*>(nullptr));
  }

  /// Null if it holds another.
  template <class T>
  const T* as() const {
    return is<T>() ? static_cast<const T*>(member_.get()) : nullptr;
  }

  template <class T>
  const T& get() const {
    if (!is<T>()) throw std::logic_error("a union holds another member");
    return *static_cast<const T*>(member_.get());
  }

  /// The reference must not be used once the union has been copied.
  template <class T>
  T& edit() {
    if (!is<T>() || member_.use_count() > 1) hold(new T(get<T>()));
    return *static_cast<T*>(member_.get());
  }

  template <class T>
  T& emplace() {
    index_ = Self::index_of(static_cast<const T*>(nullptr));
    hold(new T());
    return *static_cast<T*>(member_.get());
  }

 protected:
  const void* member() const { return member_.get(); }

 private:
  /// With make_shared, each kind of member would cost dozens of functions wherever one is made.
  template <class T>
  void hold(T* member) {
    void (*const destroy)(void*) = [](void* held) { delete static_cast<T*>(held); };
    member_.reset(static_cast<void*>(member), destroy);
  }

  std::shared_ptr<void> member_;
  std::size_t index_ = 0;
};

template <class... Kinds, class Self>
bool is_one_of(const Union<Self>& value) {
  return (value.template is<Kinds>() || ...);
}

}  // namespace grid
