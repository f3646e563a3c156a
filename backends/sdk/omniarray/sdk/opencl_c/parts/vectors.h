// Vector types and their operators.

//: oa_width oa_lane oa_like oa_shaped oa_truth oa_at
// Vectors have a namespace of their own, so that their arguments do not bring built-ins into a call
// to a user's function of the same name.
namespace oa_vectors { template <class T, int n> struct vector; }
template <class T> struct oa_shape { typedef T lane; static constexpr int width = 1; };
template <class T, int n> struct oa_shape<oa_vectors::vector<T, n>> { typedef T lane; static constexpr int width = n; };
template <class V> constexpr int oa_width = oa_shape<V>::width;
template <class V> using oa_lane = typename oa_shape<V>::lane;
template <class T, int n> using oa_shaped = oa_pick<n == 1, T, oa_vectors::vector<T, n>>;
template <class V, class T> using oa_like = oa_shaped<T, oa_width<V>>;
// The type of a comparison.
template <class V> using oa_truth = oa_pick<oa_width<V> == 1, int, oa_like<V, oa_signed<oa_lane<V>>>>;
// A scalar stands for every lane.
template <class V> OA_CL_FN constexpr auto& oa_at(V& v, int i) {
  if constexpr (oa_width<oa_bare<V>> == 1) return v;
  else return v.oa_lanes[i];
}

//: oa_vector
namespace oa_vectors {

// The other names of lanes are swizzles.
template <class T, int n> struct alignas(sizeof(T) * n) storage {
  union { T oa_lanes[n]; struct { T x, y, z, w; }; };
};
template <class T> struct alignas(sizeof(T) * 2) storage<T, 2> {
  union { T oa_lanes[2]; struct { T x, y; }; };
};
template <class T> struct alignas(sizeof(T) * 4) storage<T, 3> {
  union { T oa_lanes[4]; struct { T x, y, z; }; };
};

// The operand of `%` and its like for real vectors, which nothing converts to.
template <class V> struct must_be_integers : V {};

// In these, A is the type of the operands, and `x` and `y` are a lane of each.
#define OA_CL_UNARY(A, R, op, ...)                                                                 \
  friend OA_CL_METHOD constexpr R operator op(A a) {                                               \
    R r(0);                                                                                        \
    OA_CL_LANES(n) { const T x = a.oa_lanes[i]; r.oa_lanes[i] = __VA_ARGS__; }                     \
    return r;                                                                                      \
  }
// By reference, since NVRTC copies reals as integers and then unrolls less. The template takes
// volatile operands.
#define OA_CL_BINARY(A, R, op, ...)                                                                \
  template <class = void> friend OA_CL_METHOD R operator op(A a, A b) { return a op b; }           \
  friend OA_CL_METHOD constexpr R operator op(const A& a, const A& b) {                            \
    R r(0);                                                                                        \
    OA_CL_LANES(n) { const T x = a.oa_lanes[i], y = b.oa_lanes[i]; r.oa_lanes[i] = __VA_ARGS__; }  \
    return r;                                                                                      \
  }
#define OA_CL_ARITHMETIC(A, op, ...)                                                               \
  OA_CL_BINARY(A, vector, op, __VA_ARGS__)                                                         \
  template <class B> OA_CL_METHOD auto operator op##=(B b) -> decltype(*this op b) {               \
    return *this = *this op b;                                                                     \
  }
#define OA_CL_COMPARISON(op) OA_CL_BINARY(vector, truth, op, -(x op y))
// The counts may have any type of lane.
#define OA_CL_VECTOR_SHIFT(op, function)                                                           \
  template <class U> friend OA_CL_METHOD constexpr vector operator op(integers a, vector<U, n> b) {\
    OA_CL_LANES(n) a.oa_lanes[i] = function(a.oa_lanes[i], b.oa_lanes[i] & (oa_bits<T> - 1));      \
    return a;                                                                                      \
  }                                                                                                \
  OA_CL_ARITHMETIC(integers, op, function(x, y & (oa_bits<T> - 1)))

template <class T, int n> struct vector : storage<T, n> {
  typedef vector<oa_signed<T>, n> truth;
  typedef oa_pick<oa_is_real<T>, must_be_integers<vector>, vector> integers;

  vector() = default;
  OA_CL_METHOD constexpr vector(T each) : storage<T, n>{} { OA_CL_LANES(n) this->oa_lanes[i] = each; }
  template <class... Parts, class = oa_if<(sizeof...(Parts) > 1) && (oa_width<Parts> + ... + 0) == n &&
                                          ((oa_width<Parts> == 1 || oa_same<oa_lane<Parts>, T>) && ...)>>
  OA_CL_METHOD constexpr vector(Parts... parts) : storage<T, n>{} {
    int next = 0;
    (oa_append(next, parts), ...);
  }
  template <class Part> OA_CL_METHOD constexpr void oa_append(int& next, Part part) {
    OA_CL_EACH(oa_width<Part>) this->oa_lanes[next + i] = oa_at(part, i);
    next += oa_width<Part>;
  }

  // As templates, these leave the type trivial.
  template <class = void> OA_CL_METHOD vector(const volatile vector& other) : storage<T, n>{} {
    OA_CL_EACH(n) this->oa_lanes[i] = other.oa_lanes[i];
  }
  template <class = void> OA_CL_METHOD vector operator=(const vector& other) volatile {
    OA_CL_EACH(n) this->oa_lanes[i] = other.oa_lanes[i];
    return other;
  }

  OA_CL_METHOD T& operator[](int i) { return this->oa_lanes[i]; }
  OA_CL_METHOD const T& operator[](int i) const { return this->oa_lanes[i]; }
  OA_CL_METHOD vector operator++() { return *this += 1; }
  OA_CL_METHOD vector operator--() { return *this -= 1; }
  OA_CL_METHOD vector operator++(int) { const vector old = *this; *this += 1; return old; }
  OA_CL_METHOD vector operator--(int) { const vector old = *this; *this -= 1; return old; }

  OA_CL_UNARY(vector, vector, +, x)
  OA_CL_UNARY(vector, vector, -, oa_is_real<T> ? -x : oa_subtract(0, x))
  OA_CL_UNARY(integers, vector, ~, ~x)
  OA_CL_UNARY(vector, truth, !, -!x)
  OA_CL_ARITHMETIC(vector, +, oa_add(x, y))
  OA_CL_ARITHMETIC(vector, -, oa_subtract(x, y))
  OA_CL_ARITHMETIC(vector, *, oa_multiply(x, y))
  OA_CL_ARITHMETIC(vector, /, oa_divide(x, y))
  OA_CL_ARITHMETIC(integers, %, oa_modulo(x, y))
  OA_CL_ARITHMETIC(integers, &, x & y)
  OA_CL_ARITHMETIC(integers, |, x | y)
  OA_CL_ARITHMETIC(integers, ^, x ^ y)
  OA_CL_VECTOR_SHIFT(<<, oa_shift_left)
  OA_CL_VECTOR_SHIFT(>>, oa_shift_right)
  OA_CL_COMPARISON(==) OA_CL_COMPARISON(!=) OA_CL_COMPARISON(&&) OA_CL_COMPARISON(||)
  OA_CL_COMPARISON(<) OA_CL_COMPARISON(<=) OA_CL_COMPARISON(>) OA_CL_COMPARISON(>=)
};

// The constructor would drop the fraction.
template <class T, class S> using if_lossy = oa_if<oa_is_real<S> && !oa_is_real<T>>;
#define OA_CL_LOSSY(op)                                                                            \
  template <class T, int n, class S> if_lossy<T, S> operator op(vector<T, n>, S) = delete;         \
  template <class T, int n, class S> if_lossy<T, S> operator op(S, vector<T, n>) = delete;
  OA_CL_LOSSY(+) OA_CL_LOSSY(-) OA_CL_LOSSY(*) OA_CL_LOSSY(/) OA_CL_LOSSY(==) OA_CL_LOSSY(!=)
  OA_CL_LOSSY(<) OA_CL_LOSSY(<=) OA_CL_LOSSY(>) OA_CL_LOSSY(>=)

}
template <class T, int n> using oa_vector = oa_vectors::vector<T, n>;

//: oa_choose
// `c ? a : b` where `c` may be a vector. Only then are both sides evaluated.
template <class C, class A, class B> OA_CL_FN auto oa_choose(C c, A a, B b) {
  if constexpr (oa_width<C> == 1) {
    return c ? a() : b();
  } else {
    typedef decltype(true ? a() : b()) Either;
    typedef oa_like<C, oa_lane<Either>> V;
    const V yes = a();
    V r = b();
    OA_CL_LANES(oa_width<C>) r.oa_lanes[i] = oa_signed<oa_lane<C>>(c.oa_lanes[i]) < 0 ? yes.oa_lanes[i] : r.oa_lanes[i];
    return r;
  }
}

//: oa_step
template <class V> constexpr int oa_step = sizeof(V) / sizeof(oa_lane<oa_bare<V>>);

//: shuffle shuffle2
template <class T, int n, class U, int m>
OA_CL_FN oa_vector<T, m> shuffle(oa_vector<T, n> x, oa_vector<U, m> mask) {
  oa_vector<T, m> r(0);
  OA_CL_EACH(m) r.oa_lanes[i] = x.oa_lanes[mask.oa_lanes[i] & (n - 1)];
  return r;
}
template <class T, int n, class U, int m>
OA_CL_FN oa_vector<T, m> shuffle2(oa_vector<T, n> x, oa_vector<T, n> y, oa_vector<U, m> mask) {
  oa_vector<T, m> r = shuffle(x, mask), other = shuffle(y, mask);
  OA_CL_EACH(m) if (mask.oa_lanes[i] & n) r.oa_lanes[i] = other.oa_lanes[i];
  return r;
}
