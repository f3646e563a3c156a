// `v.xy` is rewritten as `oa_get_xy(v).xy`, or `oa_set_xy(v).xy` where it is written. For anything
// but a vector that has those lanes these functions return their argument, so a struct's member of
// that name still works, and a mistake is reported as a missing member.

//: OA_CL_SWIZZLE
// A list of lanes has one in each hexadecimal digit, the first lowest.
OA_CL_FN constexpr int oa_digit(ulong lanes, int i) { return lanes >> 4 * i & 15; }
constexpr ulong oa_in_order = 0xFEDCBA9876543210;
// These take the place of a count.
enum { oa_lo = -1, oa_hi = -2, oa_even = -3, oa_odd = -4 };

// What a swizzle picks from `width` lanes, which are themselves the lanes `from` of a vector.
template <int given, ulong digits, int width, ulong from = oa_in_order> struct oa_selection {
  static constexpr int count = given > 0 ? given : (width + 1) / 2;
  OA_CL_FN constexpr int at(int i) {
    return given > 0 ? oa_digit(digits, i) : given == oa_lo ? i : given == oa_hi ? count + i
                                           : given == oa_even ? 2 * i : 2 * i + 1;
  }
  OA_CL_FN constexpr ulong lanes() {
    ulong list = 0;
    for (int i = 0; i < count; ++i) list |= ulong(oa_digit(from, at(i))) << 4 * i;
    return list;
  }
  OA_CL_FN constexpr bool is_valid(bool is_written) {
    for (int i = 0, seen = 0; i < given; seen |= 1 << at(i++)) {
      if (at(i) >= width || (is_written && (seen >> at(i) & 1))) return false;
    }
    return width > 1;
  }
};

template <int count, ulong lanes, class T> OA_CL_FN auto oa_read(T* base) {
  oa_shaped<oa_bare<T>, count> r(0);
  OA_CL_EACH(count) oa_at(r, i) = base[oa_digit(lanes, i)];
  return r;
}

// Lanes that can be assigned to. No other lane is touched.
#define OA_CL_UPDATE(op)                                                                           \
  template <class B> OA_CL_METHOD auto operator op##=(B b) const -> decltype(*this = V() op b) {   \
    return *this = oa_read<count, lanes>(base) op b;                                               \
  }
template <class T, int count, ulong lanes> struct oa_place {
  typedef oa_vector<oa_bare<T>, count> V;
  template <class U = T> OA_CL_METHOD auto operator=(V value) const -> decltype(void(*(U*)0 = 0), V()) {
    OA_CL_EACH(count) base[oa_digit(lanes, i)] = value.oa_lanes[i];
    return value;
  }
  OA_CL_UPDATE(+) OA_CL_UPDATE(-) OA_CL_UPDATE(*) OA_CL_UPDATE(/) OA_CL_UPDATE(%)
  OA_CL_UPDATE(&) OA_CL_UPDATE(|) OA_CL_UPDATE(^) OA_CL_UPDATE(<<) OA_CL_UPDATE(>>)
  OA_CL_METHOD V operator++() const { return *this += 1; }
  OA_CL_METHOD V operator--() const { return *this -= 1; }
  OA_CL_METHOD V operator++(int) const { const V old = oa_read<count, lanes>(base); *this += 1; return old; }
  OA_CL_METHOD V operator--(int) const { const V old = oa_read<count, lanes>(base); *this -= 1; return old; }
  T* base;
};

template <class S> struct oa_writable {
  static constexpr int width = oa_width<oa_bare<S>>;
  static constexpr ulong lanes = oa_in_order;
  template <class V> OA_CL_FN auto* base(V& v) { return v.oa_lanes; }
};
template <class T, int count, ulong from> struct oa_writable<oa_place<T, count, from>> {
  static constexpr int width = count;
  static constexpr ulong lanes = from;
  OA_CL_FN T* base(oa_place<T, count, from> place) { return place.base; }
};

#define OA_CL_SWIZZLE(name, given, digits)                                                         \
  template <class V> struct oa_with_##name { V name; };                                            \
  template <class S> OA_CL_FN decltype(auto) oa_get_##name(S&& s) {                                \
    typedef oa_selection<given, digits, oa_width<oa_bare<S>>> P;                                   \
    if constexpr (P::is_valid(false)) {                                                            \
      const auto value = oa_read<P::count, P::lanes()>(s.oa_lanes);                                \
      return oa_with_##name<decltype(value)>{value};                                               \
    } else {                                                                                       \
      return static_cast<S&&>(s);                                                                  \
    }                                                                                              \
  }                                                                                                \
  template <class S> OA_CL_FN decltype(auto) oa_set_##name(S&& s) {                                \
    typedef oa_writable<oa_bare<S>> W;                                                             \
    typedef oa_selection<given, digits, W::width, W::lanes> P;                                     \
    if constexpr (!P::is_valid(true)) {                                                            \
      return static_cast<S&&>(s);                                                                  \
    } else if constexpr (P::count == 1) {                                                          \
      return oa_with_##name<decltype(*W::base(s))>{W::base(s)[P::lanes()]};                        \
    } else {                                                                                       \
      return oa_with_##name<decltype(oa_place_of<P::count, P::lanes()>(W::base(s)))>{{W::base(s)}}; \
    }                                                                                              \
  }
template <int count, ulong lanes, class T> OA_CL_METHOD oa_place<T, count, lanes> oa_place_of(T* base) { return {base}; }
