import json
import shutil
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

import caricato
from caricato.evaluation import drawing, reading
from caricato.geometry.view import View


def test_iou_comes_from_one_confusion_matrix_and_hair_is_not_in_the_mean():
    wanted, given = np.array([1, 1, 1, 6, 10, 0]), np.array([1, 1, 6, 6, 10, 1])
    assert reading.overlaps(reading.confusion(wanted, given)) == {
        "skin": 50,
        "nose": 50,
        "hair": 100,
        "miou": 50,
    }


def test_landmark_error_is_a_share_of_the_box_and_is_capped():
    wanted = np.array([(0, -999), (0, 0), (400, 100)] + [(50, 50)] * 14, float)
    assert reading.landmark_error(wanted, wanted + np.array([3, 4])) == pytest.approx(100 * 5 / 200)
    assert reading.landmark_error(wanted, wanted + 500) == 20


def test_kernel_distance_by_hand():
    a, b = np.array([[1.0, 0], [1, 0]]), np.array([[0.0, 1], [0, 1]])
    assert drawing.kernel_distance(a, b) == 8 + 8 - 2 * 1


def test_a_missed_face_counts_against_the_scores(
    run, labelled, faceless, face, astronaut, tmp_path
):
    assert json.loads(run("evaluate", "parsing", labelled, "--json")[1])["miou"] > 97
    shutil.copy(astronaut, tmp_path / "a.jpg")
    faceless.save(tmp_path / "b.jpg")
    for name in "ab":
        np.savetxt(tmp_path / f"{name}.txt", face.dense[:68])
    assert run("evaluate", "landmarks", tmp_path)[1].split() == [
        "pictures",
        "2",
        "found",
        "0.5",
        "nme",
        "10",
    ]


def test_drawing_scores_tell_caricatures_from_photos(people):
    def look(image, face):
        crop = (
            cv2.cvtColor(View.square(face.frame, 24).cut(image), cv2.COLOR_RGB2Lab).ravel() - 128.0
        )
        return crop / np.linalg.norm(crop)

    def score(**options):
        return drawing.score_drawing(caricato.Artist(), people, look, look, {"size": 200} | options)

    (plain, _), (drawn, sheet) = score(style="photo", exaggeration=0), score()
    assert plain["identity"] == plain["faces_seen"] == 1
    assert plain["exaggeration"] < 2 < 3 < drawn["exaggeration"]
    assert plain["diversity"] == pytest.approx(0, abs=1e-6) and drawn["diversity"] > 0.02
    assert drawn["landmark_error"] < 5 and sheet.shape[1] > 5 * 224


def test_a_painter_with_one_style_is_not_scored_on_the_vector_styles():
    model = SimpleNamespace(details=lambda network: {"styles": {"own": {"index": 0}}})
    variants = drawing._variants(SimpleNamespace(model=model), {"seed": 4})
    assert [(own["style"], own["seed"]) for own in variants] == [("own", 4), ("own", 5), ("own", 6)]
