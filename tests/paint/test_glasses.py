import numpy as np

import caricato
from caricato.compose.figure import Figure
from caricato.expression.eyes import glasses
from caricato.faces.level import LevelFace
from caricato.geometry import affine
from caricato.paint.glasses import glasses_of, ink_rims


def figure_of(read):
    return Figure(read.image, read.faces[0], read.cutout(read.model, read.faces[0], False))


def inked(read):
    ink_rims(photo := read.image.copy(), [figure_of(read)])
    return photo


def test_rims_are_inked_all_round_and_nothing_else_changes(hopper):
    read = caricato.read(hopper)
    face, photo = read.faces[0], inked(read)
    rims = affine.apply(LevelFace(read.image, face).to_photo, glasses_of(figure_of(read)).rims)
    before, after = (affine.sample(x, rims.astype("f4")).max(2) for x in (read.image, photo))
    assert np.percentile(after, 90) < 0.7 * np.percentile(before, 90)
    assert (photo != read.image).any(2).sum() < 0.15 * face.frame.size**2


def test_a_face_without_glasses_gets_none(portrait):
    assert np.array_equal(inked(portrait), portrait.image)


def test_a_shadows_edge_across_the_nose_is_no_bridge(portrait, face):
    shaded, row = portrait.image.copy(), round(face.dense[27, 1])
    wired = shaded.copy()
    shaded[:row] = shaded[:row] * 0.7
    wired[row] = wired[row] * 0.5
    assert glasses(LevelFace(shaded, face)) < 0.5 < glasses(LevelFace(wired, face))
