// Moves particles in a box. Build with -I and the folder of particle_types.h.
#include "particle_types.h"

static void meet_wall(Particle* p, int axis, float at, enum Wall wall) {
  switch (wall) {
    case WALL_REFLECTS:
      p->position[axis] = 2 * at - p->position[axis];
      p->velocity[axis] *= -1;
      p->bounces++;
      break;
    default:
      p->alive = false;
      p->id = -p->id;
  }
}

__kernel void move_particles(__global Particle* particles, const struct Box box) {
  __global Particle* mine = particles + get_global_id(0);
  if (!mine->alive) return;
  __private Particle p = *mine;
  for (int axis = 0; axis < 2 && p.alive; axis++) {
    p.position[axis] += box.dt * p.velocity[axis];
    if (p.position[axis] < box.sides[axis].low) {
      meet_wall(&p, axis, box.sides[axis].low, box.wall);
    } else if (p.position[axis] > box.sides[axis].high) {
      meet_wall(&p, axis, box.sides[axis].high, box.wall);
    }
  }
  *mine = p;
}
