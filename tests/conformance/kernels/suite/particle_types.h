/* Shared by particles.cl and by the C++ that launches it. */
#ifndef PARTICLE_TYPES_H
#define PARTICLE_TYPES_H

#ifdef __cplusplus
#include <cstdint>
using Identifier = std::int64_t;
#else
typedef long Identifier;
#endif

enum Wall { WALL_REFLECTS, WALL_ABSORBS };

/* It has padding after `alive` and at its end. */
typedef struct Particle {
  unsigned char alive;
  Identifier id;
  float position[2];
  float velocity[2];
  short bounces;
} Particle;

struct Box {
  struct {
    float low, high;
  } sides[2];
  enum Wall wall;
  float dt;
};

#endif
