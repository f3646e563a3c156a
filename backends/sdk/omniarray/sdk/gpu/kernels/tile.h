/* Runs the tile whose number is `tile`. One that crosses the end of an axis runs an iteration at a
 * time, so that a whole one needs no checks. */
/* clang-format off */
{
  ${locate}
  if (1 $each && (!${tiled} || o${axis} + ${reach} < e${axis}) $end) {
    $each const oa_index p${axis} = o${axis}; $end
    ${whole}
  } else if (OA_TILE > 1) {
    ${unroll}
    for (int n = 0; n < OA_TILE; ++n) {
      $each const oa_index p${axis} = o${axis} + ${offset}; $end
      if (1 $each && p${axis} < e${axis} $end) {
        ${single}
      }
    }
  }
}
