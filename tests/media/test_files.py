import errno

import numpy as np
import pytest

from caricato.errors import LandmarkError, LimitError, OutputError
from caricato.media.files import pictures_in, write_bytes, writing
from caricato.media.points import read_points

POINTS = np.arange(34).reshape(17, 2) + 0.5


@pytest.mark.parametrize(
    ("start", "between", "end"),
    [
        ("", " ", "\n"),
        ("\ufeff", " ", "\r\n"),
        ("\n", "\t", "\n\n"),
        ("", ", ", " \n"),
        ("", ";", "\r"),
    ],
)
def test_landmark_files_read_as_people_save_them(start, between, end, tmp_path):
    path = tmp_path / "points.txt"
    path.write_bytes((start + "".join(f"{x}{between}{y}{end}" for x, y in POINTS)).encode())
    assert np.array_equal(read_points(path, 17), POINTS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"1 2\n" * 16, "expected 17 landmarks, found 16"),
        (b"1 2\nnan 2\n", "line 2 is not finite"),
        (b"1,5 2,5\n", "line 1 should be two numbers"),
        ("1 2\n".encode("utf-16"), "save it as UTF-8"),
    ],
)
def test_bad_landmark_files_name_the_cause(content, cause, tmp_path):
    (tmp_path / "points.txt").write_bytes(content)
    with pytest.raises(LandmarkError, match=f"points.txt: .*{cause}"):
        read_points(tmp_path / "points.txt", 17)


def test_a_huge_text_file_is_refused(tmp_path):
    (tmp_path / "points.txt").write_bytes(b"1 2\n" * 300_000)
    with pytest.raises(LimitError):
        read_points(tmp_path / "points.txt", 17)


def test_litter_is_not_listed(tmp_path):
    for name in ("b.JPG", "._b.JPG", ".DS_Store", "Thumbs.db", "__MACOSX/c.jpg", "deep/a.png"):
        write_bytes(tmp_path / name, b"")
    assert pictures_in(tmp_path) == [tmp_path / "b.JPG", tmp_path / "deep/a.png"]


@pytest.mark.parametrize(
    ("trouble", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), OutputError)],
)
def test_a_broken_write_leaves_the_old_file_and_nothing_else(trouble, raised, tmp_path):
    path = tmp_path / "a.png"
    path.write_bytes(b"old")
    with pytest.raises(raised), writing(path, overwrite=True) as partial:
        partial.write_bytes(b"ha")
        raise trouble
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"


def test_a_file_that_appears_meanwhile_is_not_replaced(tmp_path):
    path = tmp_path / "a.png"
    with pytest.raises(OutputError, match="already exists"), writing(path) as partial:
        partial.write_bytes(b"ours")
        path.write_bytes(b"theirs")
    assert path.read_bytes() == b"theirs"
