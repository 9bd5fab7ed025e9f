"""The mean change that default exaggeration makes to lips, nose and eyes, for each group of people.

`python benchmarks/groups.py PHOTOS PEOPLE.csv`, where the table has the London set's columns:
`face_id` names a photo and `face_eth` its self-reported group.
"""

from __future__ import annotations

import csv
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import caricato
from caricato import pipeline
from caricato.geometry.box import Box
from caricato.settings import Settings

SPANS = {
    "lip thickness": [(51, 62), (57, 66)],
    "nose width": [(31, 35)],
    "eye opening": [(37, 41), (38, 40), (43, 47), (44, 46)],
}


def measure(points: np.ndarray) -> np.ndarray:
    lengths = [
        sum(np.linalg.norm(points[a] - points[b]) for a, b in span) for span in SPANS.values()
    ]
    return np.log(np.array(lengths) / Box.around(points).size)


def main() -> None:
    artist, changes = caricato.Artist(threads=1), defaultdict(list)
    for person in csv.DictReader(Path(sys.argv[2]).read_text(encoding="utf-8-sig").splitlines()):
        portrait = artist.read(Path(sys.argv[1]) / f"{person['face_id']}.jpg", only_largest=True)
        settings, (face,) = Settings.of(artist.model, {"frame": "head"}), portrait.faces
        warped = pipeline.arrange(
            portrait, pipeline.shape(artist.model, portrait, [face], settings), settings
        )
        for group in (person["face_eth"], "everyone"):
            changes[group].append(100 * (measure(warped.heads[face]) - measure(face.dense)))
    print(f"{'group':<22}{'people':>6}", *(f"{name:>15}" for name in SPANS))
    for group, rows in sorted(changes.items(), key=lambda pair: -len(pair[1])):
        errors = np.std(rows, 0) / np.sqrt(max(len(rows) - 1, 1))
        cells = [
            f"{mean:+.0f} ± {error:.0f}%"
            for mean, error in zip(np.mean(rows, 0), errors, strict=True)
        ]
        print(f"{group:<22}{len(rows):>6}", *(f"{cell:>15}" for cell in cells))


if __name__ == "__main__":
    main()
