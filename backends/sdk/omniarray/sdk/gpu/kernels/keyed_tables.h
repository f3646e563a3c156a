/* Keyed sums with few bins. A group has several copies of each table in local memory. Items are
 * dealt to the copies, and each column of a copy belongs to one thread, so no addition races and
 * their order is fixed. After a few items each, the copies are emptied into the group's running
 * totals. A second run of this kernel merges those of all the groups. */
/* clang-format off */
#define OA_RUN ${run}

OA_ENTRY_POINT {
  OA_WORKSPACE_DECLARATION
  OA_SHARED oa_item items[OA_BATCH];
  ${names}
  const int copies = ${copies};
  OA_LOCAL oa_u64* free_local = workspace;
  OA_GLOBAL oa_u64* free_scratch = scratch;
  $each
  /* A table is indexed by bin, column and copy, so that adjacent threads use different banks. */
  const int sums${n} = (int)a.bins * (int)${columns};
  OA_LOCAL ${T}* const table${n} = (OA_LOCAL ${T}*)free_local;
  free_local += (sums${n} * copies * sizeof(${T}) + 7) / 8;
  OA_GLOBAL ${Total}* const partials${n} = (OA_GLOBAL ${Total}*)free_scratch;
  free_scratch += sums${n} * a.splits;
  $end

  if (a.phase == oa_phase_finish) {
    const oa_place place = oa_find_place(a);
    const oa_index sum = place.first_row;
    $each {
      const int splits = sum < sums${n} ? (int)a.splits : 0;
      ${Total} total = ${Total}_start();
      _Pragma("unroll 8")
      for (int split = place.lane; split < splits; split += place.lanes) {
        total = ${Total}_merge(total, partials${n}[(oa_i64)split * sums${n} + sum]);
      }
      total = ${Total}_across(total, place, workspace);
      if (sum < sums${n} && place.lane == 0) ${output}[sum] = ${Total}_value(total);
    } $end
    return;
  }

  ${invariants}
  const int copy = OA_THREAD & (copies - 1), lane = OA_THREAD / copies, lanes = OA_GROUP / copies;
  const oa_index first = (oa_index)OA_GROUP_ID * (oa_index)a.share;
  const oa_index last = oa_least(first + (oa_index)a.share, (oa_index)a.tiles);
  for (int n = OA_THREAD; n < (int)(free_local - workspace); n += OA_GROUP) workspace[n] = 0;

  for (oa_index start = first; start < last; start += (oa_index)a.period) {
    const oa_index stop = oa_least(start + (oa_index)a.period, last);
    for (oa_index batch = start; batch < stop; batch += OA_GROUP) {
      const oa_index first_item = batch * OA_TILE, tile = batch + OA_THREAD;
      const int count = (int)oa_least(OA_BATCH, ${items} - first_item);
      if (tile < last) ${tile}
      OA_BARRIER;
      $each
      for (int column = lane; column < ${columns}; column += lanes) {
        OA_LOCAL ${T}* const entries = table${n} + column * copies + copy;
        const int bin_stride = (int)${columns} * copies;
        int next = copy;
        /* A run's loads all start before its additions, which must wait for each other. */
        OA_ROLLED
        for (; OA_RUN > 1 && next + (OA_RUN - 1) * copies < count; next += OA_RUN * copies) {
          int places[OA_RUN];
          ${T} values[OA_RUN];
          OA_UNROLLED
          for (int n = 0; n < OA_RUN; ++n) {
            const int slot = next + n * copies;
            const oa_item item = items[slot];
            ${compute}
            places[n] = (int)item.key * bin_stride;
            values[n] = ${value};
          }
          OA_UNROLLED
          for (int n = 0; n < OA_RUN; ++n) entries[places[n]] = ${Total}_combine(entries[places[n]], values[n]);
        }
        OA_ROLLED
        for (int slot = next; slot < count; slot += copies) {
          const oa_item item = items[slot];
          ${compute}
          OA_LOCAL ${T}* const entry = entries + (int)item.key * bin_stride;
          *entry = ${Total}_combine(*entry, ${value});
        }
      }
      $end
      OA_BARRIER;
    }

    $each
    /* Integers do not round, so they wait until the end. */
    for (int sum = OA_THREAD; sum < sums${n} && (${is_float} || stop == last); sum += OA_GROUP) {
      OA_GLOBAL ${Total}* const partial = partials${n} + (oa_i64)OA_GROUP_ID * sums${n} + sum;
      ${Total} total = ${Total}_start();
      if (${is_float} && start != first) total = *partial;
      OA_ROLLED
      for (int next = 0; next < copies; next += 8) {
        ${T} part = 0;
        OA_UNROLLED
        for (int n = 0; n < 8; ++n) {
          /* Each thread starts at another copy, and so in another bank. */
          OA_LOCAL ${T}* const entry = table${n} + sum * copies + ((sum + next + n) & (copies - 1));
          if (n < copies) part = ${Total}_combine(part, *entry);
        }
        total = ${Total}_add(total, part);
      }
      *partial = total;
      for (int n = 0; n < copies && stop != last; ++n) table${n}[sum * copies + ((sum + n) & (copies - 1))] = 0;
    }
    $end
  }
}
