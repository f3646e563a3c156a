/* Keyed sums with many bins, by integer atomics on tables in scratch memory; fixed_point.h makes
 * floats fit. Groups take turns among a few copies of a small table, so that fewer atomics meet.
 * The kernel runs to clear the tables, to measure if there are floats, to add, and to finish. */
/* clang-format off */
OA_ENTRY_POINT {
  OA_SHARED oa_item items[OA_BATCH];
  ${names}
  OA_GLOBAL oa_u64* free_scratch = scratch;
  $each
  const oa_index sums${n} = (oa_index)a.bins * ${columns};
  OA_GLOBAL oa_u64* const table${n} = free_scratch;
  free_scratch += ${is_float} ? sums${n} * a.copies * a.digits + (sums${n} + 1) / 2 : sums${n} * a.copies;
  $end
  OA_GLOBAL oa_item* const kept = (OA_GLOBAL oa_item*)free_scratch;

  if (a.phase == oa_phase_clear || a.phase == oa_phase_finish) {
    const oa_i64 count = a.phase == oa_phase_clear ? a.sum_words : a.rows;
    const oa_i64 share = (count + a.groups * OA_GROUP - 1) / (a.groups * OA_GROUP) * OA_GROUP;
    const oa_i64 first = (oa_i64)OA_GROUP_ID * share;
    for (oa_i64 n = first + OA_THREAD; n < first + share && n < count; n += OA_GROUP) {
      if (a.phase == oa_phase_clear) {
        scratch[n] = 0;
        continue;
      }
      $each
      if (n < sums${n}) {
#if ${is_float}
        const oa_fixed sum = oa_fixed_at(table${n}, sums${n}, (oa_index)n, 0, a);
        ${output}[n] = oa_round_fixed_${S}(sum, a.copies, sums${n});
#else
        ${output}[n] = (${T})oa_gather_word(table${n} + n, a.copies, sums${n});
#endif
      }
      $end
    }
    return;
  }

  ${invariants}
  const bool measuring = a.phase == oa_phase_measure;
  const oa_index copy = (oa_index)OA_GROUP_ID & ((oa_index)a.copies - 1);
  const oa_index first = (oa_index)OA_GROUP_ID * (oa_index)a.share;
  const oa_index last = oa_least(first + (oa_index)a.share, (oa_index)a.tiles);
  for (oa_index batch = first; batch < last; batch += OA_GROUP) {
    const oa_index first_item = batch * OA_TILE, tile = batch + OA_THREAD;
    const oa_index count = oa_least(OA_BATCH, ${items} - first_item);
    if (a.keeps_items && !measuring) {
      for (int slot = OA_THREAD; slot < count; slot += OA_GROUP) items[slot] = kept[first_item + slot];
    } else if (tile < last) ${tile}
    OA_BARRIER;
    if (a.keeps_items && measuring) {
      for (int slot = OA_THREAD; slot < count; slot += OA_GROUP) kept[first_item + slot] = items[slot];
    }
    $each
    for (oa_index n = OA_THREAD; n < count * ${columns} && (${is_float} || !measuring); n += OA_GROUP) {
      const oa_index slot = n / ${columns}, column = n - slot * ${columns};
      const oa_item item = items[slot];
      const oa_index target = item.key * ${columns} + column;
      ${compute}
#if ${is_float}
      const oa_fixed sum = oa_fixed_at(table${n}, sums${n}, target, copy, a);
      if (measuring) {
        oa_measure_${S}(sum, ${value});
      } else {
        oa_deposit_${S}(sum, ${value});
      }
#else
      OA_ATOMIC_ADD(table${n} + copy * sums${n} + target, (oa_u64)${value});
#endif
    }
    $end
    OA_BARRIER;
  }
}
