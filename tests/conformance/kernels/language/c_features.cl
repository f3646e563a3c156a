/* C that is not C++. */
typedef enum { RED, GREEN = 5, BLUE } Colour;
enum Sign { MINUS = -1, PLUS = 1 };
struct point { int x, y; };
struct shape {
  struct corner { int row, column; } first;
  enum Kind { SQUARE = 4, ROUND } kind;
  float sides[2];
};
typedef struct node* node;
struct node { node next; int class; };
typedef struct __attribute__((packed)) { char tag; int value; } Packed;

__constant int primes[] = {2, 3, 5, 0x80000000}, prime_count = 3;
const __constant struct point origin = {.y = 2, .x = 1};
constant char* constant names[] = {"zero", "one"};

static inline int point(struct point p);
inline __attribute__((always_inline)) int twice(const int* restrict this) { return 2 * *this; }
int point(struct point p) { return p.x * 10 + p.y; }
int first_of(void* memory) {
  const int* numbers = memory;
  return numbers[0];
}
int* same(void* memory) { return memory; }
int forgets_to_return(int* target) { *target = 8; }
/* These hide built-ins. */
float step(float x, float by) { return x + by; }
int4 normalize(int4 v) { return v + 1; }

int jumps(int where) {
  int total = 0;
  switch (where) {
    case 0:;
      const int first = 1, *unused = 0;
      total += first;
      break;
    case 1:;
      int second = 20;
      total += second;
    default:
      if (where == 2) goto done;
  }
  float third = 300;
  total += third;
done:
  return total;
}

TEST(c_features) {
  int new = 1, class = 2, this = 3, template = 4, and = 5, operator = 6, assert = 7, linux = 8;
  EXPECT(new + class + this + template + and + operator + assert + linux, 36);
  int gridDim = 1, blockIdx = 2, threadIdx = 3, warpSize = 4, index = 5, distance = 6, y1 = 7;
  {
    register int min = 8, max = 9;
    EXPECT(gridDim + blockIdx + threadIdx + warpSize + index + distance + y1 + min + max, 45);
  }
  EXPECT(min(new, class), 1);
  EXPECT(step(3, 4.0), 7);
  EXPECT(normalize((int4)(4)).x, 5);

  Colour colour = zero + 5;
  colour++;
  enum Sign sign = 5 - (int)colour;
  EXPECT(colour == BLUE && sign == MINUS, 1);
  struct corner corner = {1.5f + zero, 2};
  enum Kind kind = ROUND;
  EXPECT(corner.row + kind, 6);

  struct shape shape = {.sides = {1, 2}, .first.column = zero + 7};
  EXPECT(shape.first.row + shape.first.column + shape.kind + shape.sides[1], 9);
  const struct point path[3] = {{.y = 3}, [2] = {4, 5}};
  EXPECT(point(path[0]) + point(path[1]) + point(path[2]) + point(origin), 3 + 45 + 12);
  EXPECT(point((struct point){8, 9}) + point((struct point){.y = 1}), 90);
  struct node last = {0, 4}, head = {&last, 3};
  EXPECT(head.next->class, 4);
  Packed packed[2] = {{1, 2}, {3, 4}};
  packed[1].value += 5;
  packed[1].value++;
  EXPECT(sizeof packed * 100 + packed[1].value, 1010);

  __constant float weights[2] = {0.5, 4};
  EXPECT(primes[prime_count - 1] * weights[zero + 1], 20);
  EXPECT(primes[3] < 0, 1);
  EXPECT(names[zero + 1][2], 'e');

  void* anything = &this;
  int* typed;
  typed = anything;
  EXPECT(twice(anything) + first_of(typed) + *same(typed), 12);
  forgets_to_return(typed);
  EXPECT(this, 8);
  EXPECT(jumps(zero) * 1000 + jumps(zero + 1) + jumps(zero + 2), 301320);

  int sum = 0;
#pragma unroll 2
  for (int i = 0; i < 4; ++i) sum += i;
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    const int i = 10;
    sum += i;
  }
  EXPECT(sum, 46);
  EXPECT(sizeof('a') + sizeof(1 < 2) + sizeof(!zero), 12);
  EXPECT((1e-999 == zero) + (1e-50f == zero) + (1e50f > FLT_MAX) + (0x1p-149f == 1e-45f), 4);
  EXPECT(sizeof(0.5) * 10 + sizeof(pow(2.0f, 2)), 84);
}
