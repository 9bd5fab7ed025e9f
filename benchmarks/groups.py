"""The change that a shape makes to every trait, for each group of people.

    python benchmarks/groups.py PHOTOS PEOPLE.csv [--exaggeration X]

The table has the London set's columns: `face_id` names a photo and `face_eth` its self-reported
group. For each group it prints the mean change by default, and last the range of anyone's change
over the default, some seeds and every named shape. Changes are in %, relative to the face.
"""

from __future__ import annotations

import argparse
import csv
from collections import defaultdict
from pathlib import Path

import numpy as np

from caricato.faces.photo import largest, read_photo
from caricato.geometry import head, traits
from caricato.geometry.box import Box
from caricato.shape.plan import Shaping, plan_push, shapes_of
from caricato.shape.reshape import reshape
from caricato.weights.model import Model

SEEDS = range(6)
ROWS = (*traits.MEASURED, "eyes to hairline", "eye slant (degrees)")
SMALLEST_GROUP = 3


def change(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    def measures(points: np.ndarray) -> np.ndarray:
        crown = np.linalg.norm(points[70] - points[36:48].mean(0)) / Box.around(points).size
        return np.append(traits.measure(points), np.log(crown))

    slant = np.degrees(traits.eye_slant(after) - traits.eye_slant(before))
    return np.append(100 * np.expm1(measures(after) - measures(before)), slant)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("people", type=Path)
    parser.add_argument("--exaggeration", type=float, default=1)
    args = parser.parse_args()
    model, groups, anyone = Model(), defaultdict(list), []
    variants = [(None, seed) for seed in SEEDS] + [(name, 0) for name in shapes_of(model).clusters]
    for person in csv.DictReader(args.people.read_text(encoding="utf-8-sig").splitlines()):
        photo = read_photo(model, args.photos / f"{person['face_id']}.jpg", only_largest=True)
        face = largest(photo.faces)
        before = head.with_hairline(face.dense)
        for name, seed in variants:
            shaping = Shaping(
                exaggeration=args.exaggeration, name=name, seed=seed, features={}, example=None
            )
            warp = reshape(face, plan_push(model, photo.image, face, shaping))
            anyone.append(change(before, warp.forward(before)))
        groups[person["face_eth"]].append(anyone[-len(variants)])
    columns = {
        f"{group} ({len(rows)})": [f"{mean:+.0f}" for mean in np.mean(rows, 0)]
        for group, rows in sorted(groups.items(), key=lambda pair: -len(pair[1]))
        if len(rows) >= SMALLEST_GROUP
    }
    ranges = zip(np.min(anyone, 0), np.max(anyone, 0), strict=True)
    columns["anyone, any variant"] = [f"{low:+.0f} to {high:+.0f}" for low, high in ranges]
    print("| trait", *columns, sep=" | ", end=" |\n")
    print("|---" * (len(columns) + 1) + "|")
    for name, *cells in zip(ROWS, *columns.values(), strict=True):
        print(f"| {name}", *cells, sep=" | ", end=" |\n")


if __name__ == "__main__":
    main()
