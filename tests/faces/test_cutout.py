from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import caricato
from caricato.faces import matting
from caricato.faces.cutout import cut_out
from caricato.faces.fringe import without_fringe
from caricato.faces.scans import blended
from caricato.geometry import affine
from caricato.weights.model import Model

GRID = affine.grid(512, 512)
NAMES = ("person", "head", "hair", "skin")


@pytest.fixture(scope="module")
def model():
    return Model()


@pytest.fixture(scope="module")
def cutout(model, portrait, face):
    return portrait.cutout(model, face, body=True)


def overlap(one, other):
    return np.minimum(one, other).sum() / np.maximum(one, other).sum()


@pytest.mark.parametrize(
    ("place", "maps"),
    [
        ((224, 125), {"person", "head", "skin"}),
        ((225, 35), {"person", "head", "hair"}),
        ((130, 300), {"person"}),
        ((40, 100), set()),
        ((400, 100), set()),
        ((130, 600), set()),
    ],
    ids=["nose", "hair", "suit", "flag", "shuttle", "beyond"],
)
def test_each_map_holds_its_own_parts(cutout, place, maps):
    found = {name: cutout.at(name, np.float32([[place]])).item() for name in NAMES}
    assert {name for name in NAMES if found[name] > 0.5} == maps and found["person"] in (0, 1)


@pytest.mark.parametrize("fine", [False, True])
def test_the_maps_lie_within_each_other(cutout, fine):
    person, head, hair, skin = (cutout.at(name, GRID, fine) for name in NAMES)
    assert person.dtype == head.dtype == hair.dtype == np.float32
    assert ((hair <= head) & (head <= person) & (skin <= person)).all()


def test_a_fine_edge_keeps_near_the_smooth_one_and_is_longer(cutout):
    smooth, fine = (cutout.at("head", GRID, fine) for fine in (False, True))
    lengths = [np.hypot(*np.gradient(matte)).sum() for matte in (smooth, fine)]
    assert overlap(smooth, fine) > 0.93 and lengths[1] > 1.02 * lengths[0]


def test_a_hole_through_the_trunk_is_filled_and_one_under_an_arm_is_not():
    logits, trunk = np.full((60, 60), 8, np.float32), np.zeros((60, 60), bool)
    logits[25:35, 26:34], logits[25:35, 45:52], trunk[10:50, 22:38] = -8, -8, True
    assert (matting.filled_at(logits, trunk) > 0)[30, [30, 48]].tolist() == [True, False]


def test_a_narrow_lump_is_told_from_a_bun():
    logits = np.full((120, 160), -5, np.float32)
    for centre, radius in (((80, 70), 40), ((80, 22), 14), ((125, 70), 6)):
        cv2.circle(logits, centre, radius, 5, -1)
    assert matting.lumps(logits, 8)[[70, 15, 70], [80, 80, 128]].tolist() == [0, 0, 1]


def test_the_head_is_one_solid_piece_that_its_outline_holds(cutout):
    head = cutout.at("head", GRID)
    inside = cv2.fillPoly(np.zeros((512, 512), "u1"), [cutout.outline("head").astype("i4")], 1)
    assert (head[cv2.erode(inside, np.ones((25, 25))) > 0] == 1).all()
    assert not head[cv2.dilate(inside, np.ones((35, 35))) == 0].any()


@pytest.mark.parametrize("quarters", [1, 2])
def test_a_lying_person_is_cut_out_as_an_upright_one(model, portrait, cutout, quarters):
    turned = caricato.read(np.rot90(portrait.image, quarters))
    person = cut_out(model, turned.image, turned.faces[0], []).at("person", GRID)
    assert overlap(np.rot90(person, -quarters), cutout.at("person", GRID)) > 0.9


def test_a_larger_photo_gives_the_same_head_without_the_body(model, portrait, cutout):
    large = caricato.read(affine.resize(portrait.image, 3072, 3072))
    where = affine.grid(512, 512, affine.scaling(6, 6))
    head = cut_out(model, large.image, large.faces[0], [], body=False).at("head", where)
    assert overlap(head, cutout.at("head", GRID)) > 0.95


def test_a_neighbour_is_someone_else(model, portrait):
    half = portrait.image[:, :300]
    pair = caricato.read(np.hstack([half, half[:, ::-1]]))
    left = cut_out(model, pair.image, pair.faces[0], pair.faces)
    noses = np.float32([[face.dense[30] for face in pair.faces]])
    assert left.at("person", noses).tolist() == [[1, 0]]


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(0, 300), st.integers(0, 250), st.integers(1, 300), st.integers(1, 300))
def test_any_piece_of_a_photo_gives_maps(model, portrait, face, left, top, width, height):
    """In a video, a face is followed until it has left the picture."""
    piece, shift = portrait.image[top : top + height, left : left + width], (-left, -top)
    view = face.view.moved(affine.shifting(*shift))
    cutout = cut_out(model, piece, replace(face, dense=face.dense + shift, view=view), [])
    for name in NAMES:
        values = cutout.at(name, GRID[::4, ::4] - np.float32(20))
        assert ((values >= 0) & (values <= 1)).all() and not values[:4].any()
    assert cutout.outline("person").shape[1] == cutout.outline("head").shape[1] == 2


def test_scraps_go_and_doubtful_holes_are_filled():
    logits, face = np.full((100, 100), -8, np.float32), np.zeros((100, 100), bool)
    logits[10:70, 10:60], face[20:30, 30:40] = 8, True
    logits[40:48, 15:23], logits[40:48, 40:48] = -0.5, -8  # A doubt, and a gap under an arm.
    logits[5:10, 80:85], logits[75:95, 20:50] = 8, 8  # A scrap, and legs below a table.
    kept = matting.tidied(logits, face, 20, loose=True) > 0
    assert kept[[44, 44, 7, 85], [19, 44, 82, 30]].tolist() == [True, False, False, True]


@pytest.mark.parametrize("error", [-2, 2])
def test_a_misplaced_edge_of_hair_moves_to_the_photos_own(error):
    columns = affine.grid(100, 40)[..., 0]
    colours = np.where(columns[..., None] < 50, (70, 40, 20), (150, 190, 240)).astype(np.uint8)
    found = matting.coefficients(2 * (49.5 + error - columns), np.ones_like(columns), colours, 48)
    assert np.abs(matting.opacity(found, colours) - (columns < 50)).max() < 0.1


@pytest.mark.parametrize("side", [40, 1500])
def test_a_soft_edge_loses_the_old_backgrounds_colour(side):
    alpha = (affine.grid(side, side)[..., 0] / side * 20 - 9.5).clip(0, 1)
    mixed = (alpha[..., None] * (120, 60, 20) + (1 - alpha[..., None]) * (0, 255, 0)).astype("u1")
    assert np.abs(without_fringe(mixed, alpha)[alpha > 0.05] - np.array([120, 60, 20])).max() < 25


def test_a_chest_that_the_network_takes_for_bare_stays_dressed(portrait, face, monkeypatch):
    def all_skin(scans, where):
        person, head, hair, _, anyone = blended(scans, where)
        return person, head, hair, person, anyone

    monkeypatch.setattr("caricato.faces.weighing.blended", all_skin)
    skin = cut_out(portrait.model, portrait.image, face, []).at("skin", GRID)
    assert skin[260:380, 130:300].mean() < 0.1 and skin[90:150, 195:255].mean() > 0.8
