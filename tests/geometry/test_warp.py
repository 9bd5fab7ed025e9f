import os
import subprocess
import sys

import numpy as np
import pytest

from caricato.geometry import affine
from caricato.geometry.warp import Warp, fit_warp

SQUARE = np.array([(150, 150), (250, 150), (250, 250), (150, 250), (200, 200)], float)


def test_points_that_stay_give_no_shift():
    assert np.abs(fit_warp(SQUARE, SQUARE, 100).shift).max() < 1e-3


def test_a_warp_maps_the_result_back_to_the_photo():
    target = SQUARE + np.array([(0, 0), (12, -8), (0, 0), (-5, 15), (14, 6)])
    warp = fit_warp(SQUARE, target, 100)
    assert np.abs(warp.backward(target) - SQUARE).max() < 0.5
    assert np.abs(warp.forward(SQUARE) - target).max() < 0.5


def test_nothing_moves_beyond_its_extent():
    warp = fit_warp(SQUARE, 200 + 1.3 * (SQUARE - 200), 100)
    far = np.array([(200, 30.0), (380, 200), (900, 900)])
    assert np.array_equal(warp.backward(far), far)


def test_a_bounded_warp_takes_nothing_from_outside_the_canvas():
    warp = fit_warp(SQUARE - 140, 60 + 0.6 * (SQUARE - 200), 100, canvas=(125, 125))
    where = affine.grid(125, 125)
    origins = where + warp.shift_at(where)
    assert np.abs(warp.shift).max() > 10
    assert origins.min() >= -0.5 and origins.max() <= 124.5


def test_least_area_sees_a_fold():
    shift = np.zeros((4, 4, 2), np.float32)
    assert Warp(shift, affine.shifting(0, 0)).least_area() == 1
    shift[1, 1, 0] = 1.5
    assert Warp(shift, affine.shifting(0, 0)).least_area() == pytest.approx(-0.5)


@pytest.mark.parametrize("seed", range(8))
def test_even_crossing_points_do_not_fold(seed):
    rng = np.random.default_rng(seed)
    source, target = rng.uniform(100, 300, (2, 17, 2))
    assert fit_warp(source, target, 150, canvas=(400, 400)).least_area() > 0


def test_a_warp_is_the_same_to_the_bit_on_any_number_of_threads():
    script = (
        "import numpy as np, zlib; from caricato.geometry.warp import fit_warp\n"
        "points, moves = np.random.default_rng(0).random((2, 89, 2))\n"
        "for height in range(100, 300, 17):\n"
        "    source = points * (300, height)\n"
        "    print(zlib.crc32(fit_warp(source, source + moves, 200).shift))"
    )
    # OpenBLAS's AVX2 kernels round a product differently when it is split among threads.
    settings = [{"OPENBLAS_CORETYPE": "Haswell", "OPENBLAS_NUM_THREADS": n} for n in "12"]
    one, two = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | own)
        for own in settings
    )
    assert one == two
