// Hard cases, on which the preprocessor must agree with the C compiler's.

// Rescanning and hidden names
#define self self + 1
#define ping pong ping
#define pong ping pong
#define same(x) x
#define twice(x) x x
#define call same(
#define curry(x) x * spice
#define spice(x) curry(x)
self; ping; same(self); same(same)(1); same(same(same(2))); twice(twice(self));
call 3); call same(4)); curry(2)(9); curry(2)(9)(4);
#define nothing
#define later(f) f nothing
later(same)(5); same(later(same)(5)); same nothing (6); same
(
7
);
#define open_self same(open_self
open_self);

// # and ##
#define text(x) #x
#define value_text(x) text(x)
#define glue(a, b) a##b
#define glue3(a, b, c) a ## b ## c
#define hashes # ## #
#define wide 4
text(  a  +
  b /* c */ d  ); text("q\"\n" '\\' '"'); text(); text((a, b)); text(wide); value_text(wide);
value_text(same(a)same(b) same( c )); value_text(a hashes b); value_text(-wide-);
glue(float, wide); glue(wi, de); glue(, x); glue(x, ); glue(, ); glue(<, <=); glue(1, e)+1;
glue3(1, , 2); glue3(, , 3); glue3(4, , ); glue3(, 5, ); glue3(a b, c, d e); glue(sa, me)(8);
glue(., 5); glue(-, >); glue(se, lf);
#define prefixed(x) pre_##x x x##_post #x
prefixed(wide);

// Variadic macros
#define all(...) [__VA_ARGS__] #__VA_ARGS__
#define tail(first, ...) first: __VA_ARGS__
#define say(format, ...) printf(format, ##__VA_ARGS__)
#define named(rest...) {rest}
#define third(a, b, c, ...) c
#define count(...) third(__VA_ARGS__, 2, 1, 0)
#define none() empty
all(); all(1,  2 ,(3, 4)); tail(1); tail(1, 2, 3); say("a"); say("b", wide, 2); named(1, 2);
count(a); count(a, b); none(); none( ); none;

// Definitions
#define spaced (x) x
#define spl\
it 1\
2
  # /* a comment
  */ define odd 9 // another \
     that goes on
spaced; split; odd; <: :> <% %>
#undef wide
wide;
#
same(
#ifdef odd
  inside
#else
  outside
#endif
);

// Conditions
#define has_odd defined(odd)
#if -1 < 0u || (2 || 1 / 0) != 1 || (0 && 1 % 0) || (1 ? -1 : 0u) < 0
wrong
#elif 0x7fffffff + 1 > 0 && 1 << 40 > 1 && -8 >> 1 == -4 && -7 / 2 == -3 && -7 % 2 == -1 && ~0 == -1
arithmetic
#else
wrong
#endif
#if 'a' == 97 && '\n' == 10 && '\x41' == '\101' && 010 == 8 && 0b11 == 3 && 1ULL == 1l
literals
#endif
#if has_odd && defined split && !defined(wide) && !unknown && !same && same(2) == 2 && (1 ? 2 : 3 ? 4 : 5) == 2
names
#endif
#if 0
it's skipped, "even this
#if nonsense (
#error never
#elif 1 / 0
#else
#bad directive
#endif
#elif 1
taken
#elif 1 / 0
#endif

// Places
__LINE__ same(__LINE__) __COUNTER__ __COUNTER__
#line 500 "a\\b.cl"
__LINE__ __FILE__
#define target 700
#line target
__LINE__
