// The library's functions and kernels, called by name with values whose types are only known at run
// time. Bindings for other languages take their operations from here.
#pragma once

#include <functional>
#include <omniarray/arguments.hpp>
#include <omniarray/event.hpp>
#include <omniarray/random.hpp>
#include <string>
#include <string_view>

namespace omniarray::dynamic {

struct Value;
using List = std::vector<Value>;

/// std::monostate is Python's None: an absent option, a new axis, or a null pointer.
struct Value : std::variant<std::monostate, Array, Scalar, DType, Device, std::string, List, Slice,
                            Ellipsis, std::shared_ptr<random::Generator>, Argument> {
  using variant::variant;
};

/// An argument of a call. Without a name, it goes by its position.
struct Named {
  std::string_view name;
  Value value;
};

class OA_API Function {
 public:
  struct Definition;
  explicit Function(std::shared_ptr<const Definition> definition)
      : definition_(std::move(definition)) {}

  [[nodiscard]] std::string_view name() const;
  /// In Python's notation, such as "flip(x, /, *, axis=None)".
  [[nodiscard]] std::string_view signature() const;
  /// The same with type annotations.
  [[nodiscard]] std::string typed_signature() const;
  /// The name of the record whose fields a List result holds in order; or empty.
  [[nodiscard]] std::string_view record() const;

  /// Throws TypeError for arguments that do not fit the signature.
  Value operator()(std::span<const Named> arguments) const;

  /// The function itself if it has this type, and otherwise null. Calling that is quicker.
  using Unary = Array (*)(const Array&);
  using Binary = Array (*)(const Operand&, const Operand&);
  [[nodiscard]] Unary unary() const;
  [[nodiscard]] Binary binary() const;

 private:
  std::shared_ptr<const Definition> definition_;
};

/// All of them, in order of name. They take every call that the Array API standard allows.
OA_API std::span<const Function> functions();
/// Throws ValueError if there is none of that name.
OA_API const Function& function(std::string_view name);

/// A Unary or a Binary function mostly only records. Before any thread computes or waits for an
/// array, it calls `hook`, in which a binding can give up its language's lock.
OA_API void set_evaluation_hook(void (*hook)());

/// `x[index...]`, of integers, slices, None, the ellipsis and arrays.
OA_API Array index(const Array& x, std::span<const Named> index);

/// A custom kernel of any level.
class OA_API Kernel {
 public:
  /// `kind` is "grid", "elementwise", "reduction", "scan" or "native". The arguments are those of
  /// the C++ class, with the members of its option structs by name.
  Kernel(std::string_view kind, std::span<const Named> arguments);

  struct OA_API Launched {
    /// Throws the launch's error. Gives a reduction's array, a native function's number, or None.
    [[nodiscard]] Value wait() const;

    Event event;
    std::optional<Array> result = {};  ///< of a reduction
  };

  /// Arguments without a name are the kernel's. The names are `blocking`, `timed` and `device`, and
  /// for a grid kernel `grid`, `group` and `offset`.
  [[nodiscard]] Launched launch(std::span<const Named> arguments) const;

  struct Request;
  using Launcher = std::function<Launched(const Request&)>;

 private:
  Launcher launcher_;
};

}  // namespace omniarray::dynamic
