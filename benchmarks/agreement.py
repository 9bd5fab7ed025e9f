"""How well the default shape agrees with artists, trait by trait, cross-validated by person.

    python benchmarks/agreement.py PREPARED... [--released PYTHON]

Each figure is a correlation across people with the artists' median change. Shapes are learned anew
without each fifth of the people. PYTHON has release bc99d75 installed, whose shapes saw everyone.
"""

from __future__ import annotations

import argparse
import json
import subprocess
from pathlib import Path

import numpy as np

from caricato.datasets.prepared import load_prepared
from caricato.geometry import traits
from caricato.geometry.deform import Deformation
from caricato.shape.plan import Shaping, push_for
from caricato.shape.shapes import lasting
from caricato.shape.subject import Subject
from caricato.training.shapes.samples import Samples
from caricato.training.shapes.statistics import artists_changes, learn_shapes
from caricato.training.shapes.task import ShapesTask

FOLDS = 5
DEFAULT = Shaping(exaggeration=1, name=None, seed=0, features={}, example=None)
RELEASED = """
import json, sys, numpy as np
from caricato.geometry import head, traits
from caricato.drawing import exaggerate, shapes
from caricato.weights.manifest import SHIPPED
learned = shapes.Shapes.load(json.loads((SHIPPED / "shapes.json").read_text()))
def shaped(points, tone):
    push = exaggerate.amounts(points, learned.reading(points, np.exp([tone]) - 20, None, 0), 1, {})
    return traits.push(head.rig(points), push)[:73].tolist()
json.dump([shaped(np.array(points), tone) for points, tone in json.load(sys.stdin)], sys.stdout)
"""


def cross_validated(samples: Samples, photos: Samples) -> dict[str, np.ndarray]:
    """Each photo's bare response and default change, learned without its person."""
    recipe = ShapesTask.presets["default"]
    changes, responses = np.zeros((2, *photos.measures.shape))
    for fold in range(FOLDS):
        held_out = samples.paired()[fold::FOLDS]
        others = samples.rows(~np.isin(samples.people, held_out))
        shapes = learn_shapes(others, recipe.types, recipe.spread, recipe.seed)
        for row in np.flatnonzero(np.isin(photos.people, held_out)):
            points, tone = photos.points[row], photos.tones[row]
            push = push_for(shapes, Subject(points, tone), DEFAULT)
            changes[row] = lasting(Deformation(points, push).forward(points)) - lasting(points)
            responses[row] = shapes.striking(shapes.neutral(points), tone)
    return {"response alone": responses, "default shape": changes}


def released(python: str, photos: Samples) -> np.ndarray:
    faces = json.dumps(list(zip(photos.points.tolist(), photos.tones.tolist(), strict=True)))
    shaped = json.loads(subprocess.check_output([python, "-c", RELEASED], input=faces, text=True))
    return np.array([lasting(points) for points in np.array(shaped)]) - photos.measures


def by_person(photos: Samples, changes: np.ndarray) -> dict[str, np.ndarray]:
    return {name: np.median(changes[photos.people == name], 0) for name in set(photos.people)}


def agreement(a: dict[str, np.ndarray], b: dict[str, np.ndarray], people: list[str]) -> np.ndarray:
    first, second = (np.array([side[name] for name in people]) for side in (a, b))
    return np.corrcoef(first.T, second.T).diagonal(first.shape[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prepared", nargs="+", type=Path)
    parser.add_argument("--released", metavar="PYTHON")
    args = parser.parse_args()
    samples = Samples.of(load_prepared(args.prepared).items)
    photos = samples.rows(~samples.drawn & np.isin(samples.people, samples.paired()))
    artists, ours = artists_changes(samples), cross_validated(samples, photos)
    if args.released:
        ours["bc99d75"] = released(args.released, photos)
    odd = np.arange(len(samples.drawn)) % 2 == 1
    one, other = (artists_changes(samples.rows(~samples.drawn | half)) for half in (odd, ~odd))
    for kind, exact in (("weak pairs", False), ("exact pairs", True)):
        if not (people := sorted(set(photos.people[photos.exact == exact]))):
            continue
        columns = {
            name: agreement(by_person(photos, changes), artists, people)
            for name, changes in ours.items()
        }
        if halved := [name for name in people if name in one and name in other]:
            columns["artists' halves"] = agreement(one, other, halved)
        table = np.column_stack(list(columns.values()))
        print(f"\n| {kind}, {len(people)} people", *columns, sep=" | ", end=" |\n")
        print("|---" * (len(columns) + 1) + "|")
        for name, row in zip((*traits.LASTING, "mean"), (*table, table.mean(0)), strict=True):
            print(f"| {name}", *(f"{value:.2f}" for value in row), sep=" | ", end=" |\n")


if __name__ == "__main__":
    main()
