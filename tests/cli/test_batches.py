import os
import shutil
from pathlib import Path

import pytest

from caricato.faces.finder import Finder

AWKWARD = Path(__file__).parents[1] / "awkward"
QUICKLY = ("--style", "photo", "--exaggeration", 0)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, small):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    small.save("in/a.jpg")
    small.resize((250, 290)).save("in/b.jpg")
    return tmp_path


def names(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("trouble", "cause"),
    [(MemoryError(), "not enough memory"), (KeyError("x"), "failed with KeyError: 'x'")],
)
def test_no_failure_of_one_input_ends_a_batch(run, monkeypatch, trouble, cause, threads):
    find = Finder.find

    def failing(self, image, *rest, **named):
        if len(image) == 300:
            raise trouble
        return find(self, image, *rest, **named)

    monkeypatch.setattr(Finder, "find", failing)
    status, _, err = run("landmarks", "in", "-o", "out", "--threads", threads)
    assert status == 1 and names("out") == ["b.txt"]
    assert "a.jpg: " in err and cause in err and err.endswith("1 done, 0 skipped, 1 failed\n")


def test_a_name_that_the_system_refuses_ends_no_batch(run):
    status, _, err = run("landmarks", "x" * 300, "in/a.jpg", "-o", "out")
    assert status == 1 and "1 done" in err


def test_a_folder_that_will_not_open_is_named(run, here, monkeypatch):
    (here / "in/private").mkdir()
    scan = os.scandir

    def guarded(path):
        if str(path).endswith("private"):
            raise PermissionError(13, "Permission denied", path)
        return scan(path)

    monkeypatch.setattr(os, "scandir", guarded)
    status, _, err = run("landmarks", "in", "-o", "out")
    assert status == 1 and "private: Permission denied" in err and "2 done" in err


def test_a_folder_drawn_into_itself_twice_says_what_was_lost_and_gains_nothing(run):
    shutil.copy(AWKWARD / "unknown-sound.mov", "in/clip.mov")
    for _ in range(2):
        status, _, err = run("draw", "in", "-o", "in", "--overwrite", *QUICKLY)
        notice, summary = err.splitlines()
        assert status == 0 and summary == "3 done, 0 skipped, 0 failed"
        assert notice.startswith(f"caricato: in{os.sep}clip.mov: its sound")
    assert names("in") == ["a.jpg", "a.png", "b.jpg", "b.png", "clip.mov", "clip.mp4"]


def test_parts_written_among_their_inputs_are_not_read_back(run):
    for _ in range(2):
        status, _, err = run("parse", "in", "-o", "in", "--overlay", "--masks", "--overwrite")
        assert status == 0 and err.startswith("2 done")


def test_a_video_that_is_cut_off_fails_and_leaves_nothing(run):
    status, _, err = run("draw", AWKWARD / "half-downloaded.mkv", "-o", "out")
    assert status == 1 and "cut off" in err and not names("out")


@pytest.mark.parametrize(
    ("command", "source", "output"),
    [
        *(("draw", "in/a.jpg", f"x.{end}") for end in ("eps", "TIFF", "heic", "zip", "avi", "mp4")),
        ("draw", "in", "x.psd"),
        ("draw", AWKWARD / "clean.mp4", "x.png"),
        ("parse", "in/a.jpg", "x.jpg"),
        ("landmarks", "in/a.jpg", "x.json"),
    ],
)
def test_an_ending_that_is_not_written_is_wrong_usage(run, command, source, output):
    status, _, err = run(command, source, "-o", output)
    assert status == 2 and output in err and err.count("\n") == 1 and names(".") == ["in"]


@pytest.mark.parametrize("folder", ["june.2024", "j.smith", "take.a", "made.eps"])
def test_other_names_with_a_dot_are_folders(run, here, folder):
    (here / "made.eps").mkdir()
    assert run("landmarks", "in/a.jpg", "-o", folder)[0] == 0 and names(folder) == ["a.txt"]


def test_patterns_are_expanded_where_no_shell_has(run, here):
    folder = (here / "in").rename(here / "party [2]")
    (folder / "._a.jpg").write_text("litter")
    assert run("landmarks", "party [2]/*.jpg", "-o", "out")[0] == 0
    assert names("out") == ["a.txt", "b.txt"]
    status, _, err = run("landmarks", "*.png")
    assert status == 1 and "*.png" in err


def test_files_are_told_apart_where_none_has_a_number(run, monkeypatch, small):
    stat = Path.stat

    def unnumbered(path, **options):
        mode, _, *rest = stat(path, **options)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", unnumbered)
    for _ in range(2):
        assert run("landmarks", "in", "-o", "out", "--overwrite")[0] == 0
    small.save("in/c.png")
    assert "never replaced" in run("draw", "in/c.png", "-o", "out/../in", "--overwrite")[2]
