import cv2
import numpy as np
import pytest
import torch
from torch.utils.data import default_collate

from caricato.core.lab import to_lab
from caricato.datasets.prepared import load_prepared
from caricato.engine import augment
from caricato.engine.layers import signed, to_pixels
from caricato.engine.muon import Muon
from caricato.errors import OptionError
from caricato.geometry import head
from caricato.paint.parts import NAMES, in_cells
from caricato.training.painter.module import PainterNet, from_cells, to_cells
from caricato.training.painter.paper import paper
from caricato.training.painter.parts import Parts
from caricato.training.painter.recipes import PRESETS
from caricato.training.painter.samples import WarpedPairs
from caricato.training.painter.studies.finishes import finished
from caricato.training.painter.studies.posing import posed
from caricato.training.painter.studies.study import study_of
from caricato.training.painter.studies.task import StudyTask, marks_loss
from caricato.training.painter.styles import STYLES

COLOURED = [name for name, style in STYLES.items() if not style.grey]


@pytest.fixture(scope="module")
def items(prepared):
    return load_prepared([prepared]).items


@pytest.fixture(scope="module")
def sitter(items):
    """The smiling astronaut: her photo, landmarks and parts."""
    photo = next(item for item in items if item.kind == "photo" and item.person == "ada")
    return posed(photo, 120, 64, np.random.default_rng(1))


def drawn(photo, points, parts, name="paint", noise=(0, 0, 0, 0)):
    finish = STYLES[name].finish
    marks = np.tile(paper(finish.medium), (2, 2, 1))[: photo.shape[0], : photo.shape[1]]
    return finished(study_of(photo, points, parts), parts, finish, np.array(noise), marks)


def lightness(image, points):
    return to_lab(head.skin_colour(image, points).astype(np.uint8)[None, None])[0, 0, 0]


@pytest.mark.parametrize("darkness", [1, 0.45])
def test_every_colour_style_keeps_the_complexion(sitter, darkness):
    photo, points, parts = sitter
    photo = (photo * darkness).astype(np.uint8)
    for name in COLOURED:
        shift = lightness(drawn(photo, points, parts, name), points) - lightness(photo, points)
        assert abs(shift) < 5, name


def test_blemishes_do_not_reach_the_study(sitter):
    photo, points, parts = sitter
    side = min(photo.shape[:2])
    spotted = photo.copy()
    spotted[:side, :side] = augment.blemished(photo[:side, :side], np.random.default_rng(4))
    cheeks = head.cheeks(points)[:4].round().astype(int)

    def roughness(image):
        fine = np.abs(cv2.Laplacian(image[..., 1], cv2.CV_32F))
        return np.median([fine[y - 4 : y + 5, x - 4 : x + 5] for x, y in cheeks])

    assert roughness(drawn(spotted, points, parts)) < 0.35 * roughness(spotted)


def test_teeth_are_white_and_eyes_have_both_black_and_white(sitter):
    photo, points, parts = sitter
    dim, eyes = (photo * 0.6).astype(np.uint8), parts.eyes > 0.5
    light = to_lab(drawn(dim, points, parts))[..., 0]
    assert np.percentile(light[parts.teeth > 0.9], 70) > 90
    assert light[eyes].min() < 20 and light[eyes].max() > to_lab(dim)[eyes, 0].max() + 20


def test_the_styles_differ_and_drawings_are_grey_on_white(sitter):
    pictures = {name: drawn(*sitter, name).astype(float) for name in STYLES}
    for name, picture in pictures.items():
        others = [other for other in pictures.values() if other is not picture]
        assert min(np.abs(picture - other).mean() for other in others) > 3, name
    for name in set(STYLES) - set(COLOURED):
        assert np.ptp(pictures[name], axis=2).max() <= 1 and np.median(pictures[name]) > 200


@pytest.mark.parametrize("noise", np.eye(4).tolist())
def test_each_noise_value_changes_the_stroke(sitter, noise):
    more, less = (drawn(*sitter, noise=way * np.array(noise)).astype(float) for way in (2, -2))
    assert np.abs(more - less).mean() > 0.5


def test_a_weak_pairs_parts_lie_on_its_warped_photo_mirrored_or_not(items):
    pairs = WarpedPairs(items, PRESETS["default"].but(face=80, size=128))
    for seed in range(8):
        sample = pairs(np.random.default_rng(seed))
        bare, face = in_cells(sample["face"][0]), sample["parts"][5]
        assert (face * bare).sum() > 0.85 * bare.sum()


def test_the_marks_loss_prefers_a_line_a_little_astray_to_none():
    line, blank = torch.ones(1, 3, 16, 16), torch.ones(1, 3, 16, 16)
    line[..., 6:9] = -1
    counted = torch.ones(1, 1, 16, 16)
    assert marks_loss(line, line, counted) == pytest.approx(0, abs=1e-5)
    assert marks_loss(line.roll(1, 3), line, counted) < 0.6 * marks_loss(blank, line, counted)


def test_muon_moves_a_weak_direction_about_as_far_as_a_strong_one():
    conv = torch.nn.Conv2d(16, 16, 1, bias=False)
    torch.nn.init.zeros_(conv.weight)
    conv.weight.grad = torch.diag(torch.linspace(0.05, 1, 16))[..., None, None]
    Muon(conv, 1.0).step()
    moves = -conv.weight[..., 0, 0].diag()
    assert moves.min() > 0.5 * moves.max() > 0


def test_a_cell_holds_a_square_of_four_pixels():
    pixels = torch.arange(2 * 4 * 6 * 3).view(2, 4, 6, 3)
    cells = to_cells(pixels)
    assert torch.equal(cells[1, 1, 2], pixels[1, 2:4, 4:6].flatten())
    assert torch.equal(from_cells(cells), pixels)


def test_the_exported_painter_paints_as_it_was_trained(items):
    task = StudyTask(PRESETS["studies"].but(width=8, face=60, size=64, studies=1))
    task.average.module.head.copy_(torch.linspace(-1, 1, 24))
    batch = default_collate([task.sampler(items)(np.random.default_rng(0))])
    batch["noise"] *= 0
    medium = list(STYLES.values())[batch["style"]].finish.medium
    marks = torch.tensor(paper(medium)[:64, :64]).permute(2, 0, 1)[None]
    graph, inputs = task.graph(), [batch[name] for name in ("mask", "noise", "style", "parts")]
    trained = to_pixels(task.average(signed(batch["photo"]), *inputs, marks)).float()
    exported = graph.module(**task.graph_inputs(batch, graph))
    assert (exported - trained).abs().max() <= 1 < (batch["photo"] - trained).abs().mean()


def test_a_style_without_colour_is_exactly_grey():
    inputs = torch.rand(2, 3, 32, 32), torch.rand(2, 1, 32, 32), torch.rand(2, 4), torch.arange(2)
    guides = torch.rand(2, 8, 16, 16), torch.rand(2, 2, 32, 32)
    coloured, grey = PainterNet(8, [True, False])(*inputs, *guides).std(1).amax((1, 2))
    assert grey < 1e-5 < 0.1 < coloured


def test_tangled_hair_is_drawn_in_curls_and_combed_hair_is_not(sitter):
    photo, points, parts = sitter
    grain, inland = np.random.default_rng(0).normal(size=parts.hair.shape), parts.hair > 0.99

    def curl(sigmas):
        strands = cv2.GaussianBlur(grain, (0, 0), sigmas[0], sigmaY=sigmas[1])
        hair = (60 + 15 * strands / strands.std()).clip(0, 255).astype(np.uint8)[..., None]
        return study_of(np.where(inland[..., None], hair, photo), points, parts).curl[inland].mean()

    assert curl((1, 1)) > 0.5 > 0.1 > curl((1, 8))


def test_studies_need_a_painter_that_is_told_the_parts(items):
    with pytest.raises(OptionError, match="guided=true"):
        StudyTask(PRESETS["studies"].but(width=8, guided=False)).sampler(items)


def test_training_and_drawing_name_the_same_parts():
    assert Parts._fields == NAMES
