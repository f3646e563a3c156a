/* A thread for each tile of the root. It runs any inner loops itself. */
/* clang-format off */
OA_ENTRY_POINT {
  ${names}
  ${invariants}
  const oa_index first = (oa_index)OA_GROUP_ID * (oa_index)a.share;
  const oa_index last = oa_least(first + (oa_index)a.share, (oa_index)a.tiles);
#if OA_GROUP > 1
  OA_ROLLED /* a GPU's thread rarely has a second tile */
#endif
  for (oa_index tile = first + OA_THREAD; tile < last; tile += OA_GROUP) {
    ${tile}
  }
}
