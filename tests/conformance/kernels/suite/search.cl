// One level of a breadth-first search. Whoever claims a node puts it in the next frontier.
#pragma OPENCL EXTENSION cl_khr_global_int32_base_atomics : enable

#define UNSEEN (-1)

typedef struct {
  int first_edge;
  int edge_count;
} Node;

__kernel void expand_frontier(const __global Node* nodes, const __global int* edges,
                              const __global int* frontier, __global int* next,
                              volatile __global int* next_size, volatile __global int* depths,
                              const int depth) {
  const Node node = nodes[frontier[get_global_id(0)]];
  for (int e = node.first_edge; e < node.first_edge + node.edge_count; e++) {
    if (atomic_cmpxchg(&depths[edges[e]], UNSEEN, depth) != UNSEEN) continue;
    next[atom_add(next_size, 1)] = edges[e];
  }
}
