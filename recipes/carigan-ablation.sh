#!/usr/bin/env bash
# CariGAN's ablation, each row one change from the last. Prints each model's scores and writes its
# sheet. Run it again to go on.
#
#   recipes/carigan-ablation.sh TRAIN TEST [flags for every `caricato train`, such as --set width=16]
#
# TRAIN is a prepared set of people. TEST is a data set whose held-out people are drawn.
# ROWS chooses the recipes and WORK their folder. So, to try another weight of the content loss:
#
#   ROWS=paper WORK=work/content-10 recipes/carigan-ablation.sh TRAIN TEST --set content=10
set -euo pipefail
source "$(dirname "$0")/common.sh"
train=${1:?} test=${2:?}
shift 2
work=${WORK:-work/carigan-ablation}

for name in ${ROWS:-base-gan mask-g mask-g-d mask-if paper}; do
  caricato train painter "$train" -o "$work/run-$name" --recipe "$name" "$@"
  once "$work/model-$name" export "$work/run-$name"
  rm -f "$work/$name.png"
  # With the shape fixed, only the noise tells variants apart.
  scores=$(caricato evaluate drawing "$test" --model "$work/model-$name" --shape own \
    --identity --sheet "$work/$name.png" --json)
  echo "$name $scores"
done
