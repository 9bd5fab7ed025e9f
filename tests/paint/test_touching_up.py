import cv2
import numpy as np
import pytest

from caricato.compose.figure import Figure
from caricato.faces.cutout import cut_out
from caricato.geometry import affine
from caricato.paint.beards import beard_of
from caricato.paint.greybeards import whiten_beards
from caricato.paint.light import Light
from caricato.paint.necks import shade_necks
from caricato.paint.parts import NAMES
from caricato.paint.skin import own_colours
from caricato.paint.teeth import join_teeth


def bearded(portrait, face, levels):
    image, chin = portrait.image.copy(), np.zeros((512, 512), np.uint8)
    cv2.fillPoly(chin, [face.dense[[*range(3, 14), 35, 33, 31]].astype(np.int32)], 1)
    cv2.fillPoly(chin, [face.dense[48:60].astype(np.int32)], 0)
    if levels:
        image[chin > 0] = np.random.default_rng(0).integers(*levels, (chin.sum(), 1))
    return Figure(image, face, cut_out(portrait.model, portrait.image, face, [], False)), chin > 0


@pytest.mark.parametrize(("levels", "grey"), [(None, None), ((15, 80), False), ((130, 220), True)])
def test_only_a_grey_beard_is_whitened(portrait, face, levels, grey):
    figure, chin = bearded(portrait, face, levels)
    whiten_beards(photo := figure.photo.copy(), [figure])
    assert ((beard := beard_of(figure)) and beard.grey) == grey
    assert (photo[chin].mean() > figure.photo[chin].mean() + 5) == bool(grey)
    assert np.array_equal(photo[:110], figure.photo[:110])


def test_a_missing_tooth_is_filled_in_and_the_lips_stay(portrait, face):
    gap = face.dense[[61, 67]].mean(0)
    before = cv2.circle(portrait.image.copy(), gap.round().astype(int), 3, (40, 15, 15), -1)
    join_teeth(photo := before.copy(), [face])
    at = np.float32([[gap, face.dense[[57, 66]].mean(0)]])
    (tooth, lip), (_, old_lip) = (affine.sample(x, at)[0].astype(int) for x in (photo, before))
    assert tooth.min() > 110 and np.abs(lip - old_lip).max() < 3


@pytest.mark.parametrize(("part", "held"), [("hair", True), ("clothes", False)])
def test_dark_hair_that_is_painted_auburn_gets_its_colour_back(part, held):
    photo, painted = (np.full((64, 64, 3), rgb, np.uint8) for rgb in ((50, 44, 40), (110, 50, 30)))
    parts = np.zeros((32, 32, len(NAMES)), np.uint8)
    parts[..., NAMES.index(part)] = 255
    chroma = np.ptp(own_colours(painted, photo, Light(), parts)[32, 32])
    assert chroma < 15 if held else chroma == 80


@pytest.mark.parametrize(("rgb", "dyed"), [((25, 45, 45), False), ((30, 90, 170), True)])
def test_hair_loses_a_cool_cast_and_keeps_a_dye(rgb, dyed):
    hair, parts = np.full((64, 64, 3), rgb, np.uint8), np.zeros((32, 32, len(NAMES)), np.uint8)
    parts[..., NAMES.index("hair")] = 255
    chroma = np.ptp(own_colours(hair, hair, Light(), parts)[32, 32])
    assert chroma == (np.ptp(rgb) if dyed else 0)


def test_a_chin_shades_the_neck_under_it_and_nothing_else():
    parts = np.zeros((100, 20, len(NAMES)), np.uint8)
    parts[..., NAMES.index("skin")] = parts[20:60, :, NAMES.index("face")] = 255
    column = shade_necks(np.full((200, 40, 3), 150, np.uint8), parts, 80)[:, 20, 0]
    assert column[123] < 130 and (column[:118] == 150).all() and (column[145:] == 150).all()
