#!/usr/bin/env bash
# The parsing paper's ablation: one parser each on HELEN as it is, and with texture, shape or both
# adapted. Prints their scores on adapted HELEN and on real caricatures. Run it again to go on.
#
#   recipes/parsing-ablation.sh DATA HELEN CAVI [flags for the parsers, such as --recipe paper]
#
# DATA holds helen/ and cariparsing/. HELEN and CAVI are prepared sets, as from shipped.sh.
set -euo pipefail
source "$(dirname "$0")/common.sh"
data=${1:?} helen=${2:?} cavi=${3:?}
shift 3
work=work/parsing-ablation

caricato train warper "$cavi" "$helen" -o $work/warper
caricato train styler "$cavi" "$helen" -o $work/styler
shape=(--shape "$work/warper") texture=(--texture "$work/styler")
once $work/none synthesize "$helen"
once $work/texture synthesize "$helen" "${texture[@]}"
once $work/shape synthesize "$helen" "${shape[@]}"
once $work/both synthesize "$helen" "${shape[@]}" "${texture[@]}"
once $work/held-out prepare "$data/helen" --split test --label-shift "$HELEN_SHIFT"
once $work/held-out-both synthesize $work/held-out "${shape[@]}" "${texture[@]}" --seed 1

for name in none texture shape both; do
  caricato train parser $work/$name -o $work/run-$name "$@"
  once $work/model-$name export $work/run-$name
  for set in $work/held-out-both "$data/cariparsing"; do
    echo "$name $set $(caricato evaluate parsing "$set" --model $work/model-$name --json)"
  done
done
