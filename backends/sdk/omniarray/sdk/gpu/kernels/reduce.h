/* The tiles of each row's main loop are dealt to lanes, whose totals meet in a fixed tree. Where
 * rows are few, each is also split over groups: they leave partial totals, which a second run of
 * this kernel deals to lanes in the same way. */
/* clang-format off */
OA_ENTRY_POINT {
  OA_WORKSPACE_DECLARATION
  ${names}
  const oa_place place = oa_find_place(a);
  const oa_index first = place.split * (oa_index)a.share;
  const oa_index last = oa_least(first + (oa_index)a.share, (oa_index)a.tiles);

  for (oa_index turn = 0; turn < (oa_index)a.turns; ++turn) {
    const oa_index row = place.first_row + turn * (oa_index)a.members;
    const bool active = row < (oa_index)a.rows && place.lane < place.lanes;
    ${locate_row}
    $each
    ${Total} total${n} = ${Total}_start();
    OA_GLOBAL ${Total}* const partials${n} =
        (OA_GLOBAL ${Total}*)(scratch + ${total_words} * ${ordinal} * a.rows * a.splits) + row * a.splits;
    $end

    if (active && a.phase == oa_phase_finish) {
      for (oa_index split = place.lane; split < last; split += place.lanes) {
        $each total${n} = ${Total}_merge(total${n}, partials${n}[split]); $end
      }
    } else if (active) {
      ${prologue}
      OA_ROLLED
      for (oa_index tile = first + place.lane; tile < last; tile += place.lanes) {
        ${tile}
      }
    }
    $each total${n} = ${Total}_across(total${n}, place, workspace); $end

    if (active && place.lane == 0) {
      if (a.phase == oa_phase_partial) {
        $each partials${n}[place.split] = total${n}; $end
      } else {
        ${epilogue}
      }
    }
  }
}
