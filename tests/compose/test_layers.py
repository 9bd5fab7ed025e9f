from dataclasses import replace

import cv2
import numpy as np
import pytest

import caricato
from caricato import pipeline
from caricato.geometry import affine
from caricato.geometry.view import View
from caricato.settings import Settings

LINE = (0, 255, 0)


def scene_of(portrait, **options):
    settings = Settings.of(portrait.model, options)
    return pipeline.arrange(pipeline.plan(portrait.model, portrait, settings), settings)


def growth(face):
    def area(points):
        return cv2.contourArea(cv2.convexHull(points.astype(np.float32)))

    return np.sqrt(area(face.target) / area(face.landmarks))


@pytest.fixture(scope="module")
def figure(portrait, face):
    """The astronaut, small before a grid, with where the grid's lines are."""
    ground = np.full((1100, 900, 3), 205, np.uint8)
    ground[::40], ground[:, ::40] = LINE, LINE
    matte = portrait.cutout(portrait.model, face, True).at("person", affine.grid(512, 512))
    place = ground[588:, 200:712]
    place[:] = cv2.blendLinear(portrait.image, place.copy(), matte, 1 - matte)
    return caricato.read(ground)


@pytest.fixture(scope="module")
def couple(portrait):
    half = portrait.image[:330, 110:290]
    return caricato.read(np.pad(np.hstack([half, half[:, ::-1]]), ((120, 0), (150, 150), (0, 0))))


def test_a_small_figures_head_grows_and_the_lines_behind_it_stay_straight(figure):
    drawn = figure.draw(style="photo")
    assert growth(drawn.faces[0]) > 1.4
    lines, before = ((image == LINE).all(2) for image in (drawn.image, figure.image))
    assert not (lines & ~before).any()
    (head,) = scene_of(figure).heads
    near = np.zeros(lines.shape, np.uint8)
    cv2.fillConvexPoly(near, head.outline.astype(np.int32), 1)
    around = (cv2.dilate(near, np.ones((61, 61))) > cv2.dilate(near, np.ones((21, 21))))[:740]
    assert (before[:740] & around).sum() > 300
    assert np.array_equal(lines[:740][around], before[:740][around])


def test_the_smaller_a_head_is_in_its_photo_the_more_it_grows(figure, portrait):
    close = caricato.read(portrait.image[10:240, 130:330])
    small, middle, large = (
        growth(read.draw(style="photo", size=32).faces[0]) for read in (figure, portrait, close)
    )
    assert small > middle > large > 1.1


def test_the_feature_head_sets_the_growth(portrait):
    none, usual, more = (
        growth(portrait.draw(style="photo", size=32, feature={"head": x}).faces[0])
        for x in (0, 1, 3)
    )
    assert none == pytest.approx(1, abs=0.2) and 1.3 * none < usual < more


def test_the_old_head_does_not_show_behind_one_that_shrinks(figure):
    drawn = figure.draw(style="photo", exaggeration=0, feature={"head": -2})
    (head,) = scene_of(figure, exaggeration=0, feature={"head": -2}).heads
    hair = head.figure.at("hair", affine.grid(900, 1100)) > 0.9
    hair[int(head.outline[:, 1].min()) - 4 :] = False
    assert hair.sum() > 200
    assert np.abs(drawn.image[hair].mean(0) - 205).max() < 30 < 205 - figure.image[hair].mean()


@pytest.mark.parametrize("strength", [1, 4])
def test_no_head_covers_a_neighbours_features(couple, strength):
    back, front = scene_of(couple, feature={"head": strength}).heads
    features = back.dense[None, 17:68].astype(np.float32)
    assert front.matte_at(front.origins(features)).max() < 0.1
    assert min(back.placement.growth, front.placement.growth) > 1.15
    assert back.placement.lean * front.placement.lean < 0


def test_bystanders_are_left_alone_unless_asked_for(portrait):
    photo = np.pad(portrait.image, ((0, 0), (0, 220), (0, 0)))
    photo[:200, 520:720] = cv2.resize(portrait.image, (200, 200), interpolation=cv2.INTER_AREA)
    read = caricato.read(photo)
    drawn = [len(read.draw(style="photo", size=32, face=x).faces) for x in (None, "all", 2)]
    assert drawn == [1, 2, 1]


@pytest.mark.parametrize(("blur", "drawn"), [(0.1, 2), (3.5, 1)])
def test_someone_smaller_and_out_of_focus_is_a_bystander(portrait, blur, drawn):
    photo = np.pad(portrait.image, ((0, 0), (0, 360), (0, 0)))
    photo[:360, 512:] = cv2.GaussianBlur(affine.resize(portrait.image, 360, 360), (0, 0), blur)
    read = caricato.read(photo)
    assert (len(read.faces), len(read.draw(style="photo", size=32).faces)) == (2, drawn)


@pytest.mark.parametrize("frame", ["scene", "head", "square", "circle"])
@pytest.mark.parametrize("crop", [np.s_[:], np.s_[10:200, 150:300], np.s_[55:185, 172:280]])
def test_a_head_that_needs_room_gets_it(portrait, crop, frame):
    drawn = caricato.draw(portrait.image[crop], style="photo", frame=frame, exaggeration=2)
    shown = drawn.faces[0].shown[1:]
    assert (shown >= 0).all() and (shown <= drawn.image.shape[1::-1]).all()
    assert frame != "scene" or drawn.image.shape == portrait.image[crop].shape


def test_a_cut_out_scene_has_everyone_chosen_and_lines_up_with_the_photo(couple):
    options = {"frame": "scene", "background": "transparent", "style": "photo", "exaggeration": 0}
    both, first = (couple.draw(face=face, **options).image for face in (None, 1))
    noses = [tuple(face.landmarks[12, ::-1].astype(int)) for face in couple.faces]
    assert [both[at][3] for at in noses] == [255, 255] and both[5, 5, 3] == 0
    assert [first[at][3] for at in noses] == [255, 0]
    solid = both[..., 3] == 255
    assert np.array_equal(both[..., :3][solid], couple.image[solid]) and solid[420].any()


@pytest.mark.parametrize("style", ["photo", "paint"])
def test_a_picture_or_a_wash_goes_behind_the_people(portrait, style, tmp_path):
    stripes = np.repeat([[(255, 0, 0), (0, 0, 255)]], 50, 1).repeat(40, 0).astype(np.uint8)
    cv2.imwrite(str(path := tmp_path / "Secret.png"), stripes[..., ::-1])
    options = {"frame": "square", "size": 120, "style": style}
    drawn = portrait.draw(background=str(path), **options)
    assert drawn.image[2, [2, -3]].tolist() == [[255, 0, 0], [0, 0, 255]]
    assert b"Secret" not in drawn.encode()
    wash, clear = (portrait.draw(background=x, **options).image for x in ("wash", "transparent"))
    behind = wash[clear[..., 3] == 0].astype(int)
    assert wash[0, 0].min() > 240 and 0.2 < (behind[:, 2] - behind[:, 0] > 15).mean() < 0.95


def test_each_face_of_a_group_keeps_its_own_landmarks(couple):
    usual = couple.draw(style="photo", size=32).faces
    wanted = usual[1].target.copy()
    wanted[12] += (5, 0)
    drawn = couple.draw(style="photo", size=32, landmarks={2: wanted})
    assert np.array_equal(drawn.faces[0].target, usual[0].target)
    assert np.abs(drawn.faces[1].target - wanted).max() < 1.5
    assert np.array_equal(couple.draw(**drawn.settings).image, drawn.image)


def test_someone_whose_face_is_not_found_is_not_washed_away(portrait):
    half = portrait.image[:, :340]
    couple = caricato.read(np.hstack([half, half[:, ::-1]]))
    alone = caricato.Portrait(couple.image, couple.faces[:1], model=couple.model)
    x, y = couple.faces[1].landmarks[2].astype(int)
    suit = np.s_[y + 130 : y + 170, x + 20 : x + 80]
    drawn = alone.draw(exaggeration=0).image
    assert np.abs(drawn[suit].mean((0, 1)) - couple.image[suit].mean((0, 1))).max() < 30


def test_a_profile_grows_with_the_others_unless_they_are_chosen_by_number(couple):
    profile = replace(couple.faces[0], score=0.1)
    turned = replace(couple, faces=(profile, couple.faces[1]))
    heads = {head.face: head for head in scene_of(turned).heads}
    assert heads[profile].placement.growth > 1.1 and not heads[profile].warp.shift.any()
    assert [face.number for face in turned.draw(style="photo", size=128).faces] == [2]
    assert [head.face for head in scene_of(turned, face=2).heads] == [couple.faces[1]]


def test_a_badge_at_the_photos_side_is_not_smeared_along_the_sleeve(portrait):
    image = portrait.image[:, :330].copy()
    image[400:440, -12:] = LINE
    scene = scene_of(caricato.read(image))
    beyond = scene.render_bodies(View(affine.shifting(200, 300), 200, 200), ground=True)
    red, green, _, _ = beyond[120, 170].astype(int)
    assert green < red + 40
