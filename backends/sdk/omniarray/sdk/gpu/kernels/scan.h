/* Reduce, then scan. The lanes of a row take adjacent tiles. Each scans its own, the group scans
 * their totals, and a running total carries the rest. Where a row is split over groups, an earlier
 * run of this kernel leaves the total of each share. No group ever waits for another. */
/* clang-format off */
#define OA_IDENTITY ${Total}_value(${Total}_start())
/* A user's operator need not commute, so the lanes must keep their order at every stage. */
#define OA_BATCH ${batch}
#define OA_ORDERED (OA_BATCH > 0 && OA_GROUP > 1)

/* Returns what the lanes before this one hold, and sets `all` to what all hold. */
OA_FN ${T} oa_scan_lanes(${T} own, ${T}* all, const oa_place place, OA_LOCAL oa_u64* workspace) {
  *all = own;
  /* A way round the barriers would double what PoCL compiles after each call. */
  if (!OA_ORDERED && place.lanes == 1) return OA_IDENTITY;
  /* Steps alternate between two arrays, so each needs one barrier. */
  OA_LOCAL ${T}* const mine = OA_ARRAY_OF(${T}, workspace) + OA_THREAD;
  const bool in_row = place.lane < place.lanes;
  int side = 0;
  mine[side] = own;
  OA_BARRIER;
  for (int distance = 1; distance < place.lanes; distance *= 2) {
    if (place.lane >= distance) own = ${Total}_combine(mine[side - distance * place.spacing], own);
    side = OA_GROUP - side;
    mine[side] = own;
    OA_BARRIER;
  }
  if (in_row) *all = mine[side + (place.lanes - 1 - place.lane) * place.spacing];
  const ${T} before = place.lane > 0 ? mine[side - place.spacing] : OA_IDENTITY;
  OA_BARRIER;
  return before;
}

OA_ENTRY_POINT {
  OA_WORKSPACE_DECLARATION
  ${names}
  const oa_place place = oa_find_place(a);
  const oa_index first = place.split * (oa_index)a.share;
  const oa_index last = oa_least(first + (oa_index)a.share, (oa_index)a.tiles);

  for (oa_index turn = 0; turn < (oa_index)a.turns; ++turn) {
    const oa_index wanted_row = place.first_row + turn * (oa_index)a.members;
    const bool active = wanted_row < (oa_index)a.rows && place.lane < place.lanes;
    const oa_index row = active ? wanted_row : 0;
    OA_GLOBAL ${Total}* const partials = (OA_GLOBAL ${Total}*)scratch + row * a.splits;
    ${locate_row}
    ${prologue}

    ${Total} carry = ${Total}_start();
#if OA_ORDERED
    /* Combine this share's tiles, or the totals of the shares before it. Lanes read a batch side by
     * side, then regroup so that each has adjacent ones. */
    OA_LOCAL ${T}* const batch = OA_ARRAY_OF(${T}, workspace) +
        (OA_THREAD - place.lane * place.spacing) * (a.lanes_fastest ? OA_BATCH : 1);
    const bool is_partial = a.phase == oa_phase_partial;
    const oa_index count = is_partial ? last - first : place.split;
    OA_ROLLED
    for (oa_index step = 0; step < count; step += OA_BATCH * place.lanes) {
      OA_ROLLED
      for (int slot = place.lane; active && slot < OA_BATCH * place.lanes; slot += place.lanes) {
        const oa_index tile = first + step + slot;
        ${T} items[OA_TILE];
        OA_UNROLLED for (int n = 0; n < OA_TILE; ++n) items[n] = OA_IDENTITY;
        if (is_partial && tile < last) ${read_tile}
        OA_UNROLLED for (int n = 1; n < OA_TILE; ++n) items[0] = ${Total}_combine(items[0], items[n]);
        if (!is_partial && step + slot < count) items[0] = partials[step + slot];
        batch[slot * place.spacing] = items[0];
      }
      OA_BARRIER;
      ${T} own = OA_IDENTITY;
      for (int n = 0; active && n < OA_BATCH; ++n) {
        own = ${Total}_combine(own, batch[(place.lane * OA_BATCH + n) * place.spacing]);
      }
      OA_BARRIER;
      oa_scan_lanes(own, &own, place, workspace);
      carry = ${Total}_add(carry, own);
    }
#else
    if (active && a.phase == oa_phase_partial) {
      OA_ROLLED
      for (oa_index tile = first + place.lane; tile < last; tile += place.lanes) {
        ${T} items[OA_TILE];
        OA_UNROLLED for (int n = 0; n < OA_TILE; ++n) items[n] = OA_IDENTITY;
        ${read_tile}
        OA_UNROLLED for (int n = 1; n < OA_TILE; ++n) items[0] = ${Total}_combine(items[0], items[n]);
        carry = ${Total}_add(carry, items[0]);
      }
    } else if (active) {
      for (oa_index split = place.lane; split < place.split; split += place.lanes) {
        carry = ${Total}_merge(carry, partials[split]);
      }
    }
    if (a.phase != oa_phase_only) carry = ${Total}_across(carry, place, workspace);
#endif
    if (active && a.phase == oa_phase_partial && place.lane == 0) partials[place.split] = carry;

    const oa_index end = a.phase == oa_phase_partial ? first : last;
    OA_ROLLED
    for (oa_index step = first; step < end; step += place.lanes) {
      const oa_index tile = step + place.lane;
      ${T} items[OA_TILE];
      OA_UNROLLED for (int n = 0; n < OA_TILE; ++n) items[n] = OA_IDENTITY;
      if (active && tile < last) ${read_tile}
      OA_UNROLLED for (int n = 1; n < OA_TILE; ++n) items[n] = ${Total}_combine(items[n - 1], items[n]);

      ${T} all;
      const ${T} lanes_before = oa_scan_lanes(items[OA_TILE - 1], &all, place, workspace);
      const ${T} before = ${Total}_value(${Total}_add(carry, lanes_before));
#if ${exclusive}
      OA_UNROLLED for (int n = OA_TILE - 1; n > 0; --n) items[n] = ${Total}_combine(before, items[n - 1]);
      items[0] = before;
#else
      OA_UNROLLED for (int n = 0; n < OA_TILE; ++n) items[n] = ${Total}_combine(before, items[n]);
#endif
      if (active && tile < last) ${write_tile}
      carry = ${Total}_add(carry, all);
    }
  }
}
