// The first triangle that each ray from the origin meets (Moller and Trumbore). Points are packed
// in threes.
typedef struct {
  float3 corner, u, v;
} Triangle;

Triangle triangle_at(__global const float* points, int t) {
  float3 corner = vload3(3 * t, points);
  Triangle result = {corner, vload3(3 * t + 1, points) - corner,
                     vload3(3 * t + 2, points) - corner};
  return result;
}

float reach(float3 ray, const Triangle* t) {
  float3 p = cross(ray, t->v), q = cross(-t->corner, t->u);
  float3 hit = (float3)(dot(-t->corner, p), dot(ray, q), dot(t->v, q)) / dot(t->u, p);
  return all(hit >= 0.0f) && hit.x + hit.y <= 1.0f ? hit.z : INFINITY;
}

__kernel void cast_rays(__global const float* rays, __global const float* points, int triangles,
                        __global float* depths) {
  float3 ray = normalize(vload3(get_global_id(0), rays));
  float nearest = INFINITY;
  for (int t = 0; t < triangles; t++) {
    Triangle triangle = triangle_at(points, t);
    nearest = fmin(nearest, reach(ray, &triangle));
  }
  depths[get_global_id(0)] = isinf(nearest) ? -1.0f : nearest;
}
