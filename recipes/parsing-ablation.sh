#!/usr/bin/env bash
# The parsing paper's ablation: parsers on HELEN as it is, and with texture, shape or both adapted.
# Prints their scores on adapted HELEN and on real caricatures. Run it again to go on.
#
#   recipes/parsing-ablation.sh DATA HELEN CAVI [flags for the parsers, such as --recipe paper]
#
# DATA holds helen/ and cariparsing/. HELEN and CAVI are prepared sets, as from shipped.sh.
# WARPER and STYLER hold the flags of those two runs, SEEDS the parsers' seeds, and WORK the folder.
# Look at each set's preview.jpg before trusting its row.
set -euo pipefail
source "$(dirname "$0")/common.sh"
data=${1:?} helen=${2:?} cavi=${3:?}
shift 3
work=${WORK:-work/parsing-ablation}
read -ra warper <<<"${WARPER:---recipe paper}"
read -ra styler <<<"${STYLER:---recipe paper}"

caricato train warper "$cavi" "$helen" -o "$work/warper" "${warper[@]}"
caricato train styler "$cavi" "$helen" -o "$work/styler" "${styler[@]}"
shape=(--shape "$work/warper") texture=(--texture "$work/styler")
once "$work/none" synthesize "$helen"
once "$work/texture" synthesize "$helen" "${texture[@]}"
once "$work/shape" synthesize "$helen" "${shape[@]}"
once "$work/both" synthesize "$helen" "${shape[@]}" "${texture[@]}"
once "$work/held-out" prepare "$data/helen" --split test --label-shift "$HELEN_SHIFT"
once "$work/held-out-both" synthesize "$work/held-out" "${shape[@]}" "${texture[@]}" --seed 1

for seed in ${SEEDS:-0 1}; do
  for name in none texture shape both; do
    row=$name-$seed
    caricato train parser "$work/$name" -o "$work/run-$row" --set seed="$seed" "$@"
    once "$work/model-$row" export "$work/run-$row"
    for set in "$work/held-out-both" "$data/cariparsing"; do
      scores=$(caricato evaluate parsing "$set" --model "$work/model-$row" --json)
      echo "$row $set $scores"
    done
  done
done
