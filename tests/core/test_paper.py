import pytest

from caricato.core.paper import parse_paper, parse_size, pixels_of
from caricato.errors import OptionError


@pytest.mark.parametrize(
    ("paper", "pixels"),
    [
        ("4x6", (1200, 1800)),
        ("a4", (2480, 3508)),
        ("A3", (3508, 4961)),
        ("Letter", (2550, 3300)),
        ("15 × 10 cm", (1181, 1772)),
        ("90x130mm", (1063, 1535)),
        ("3.5X5in", (1050, 1500)),
    ],
)
def test_paper_has_300_dots_to_the_inch(paper, pixels):
    assert pixels_of(parse_paper(paper)) == pixels


@pytest.mark.parametrize("paper", ["B9", "10x15", "0x6in", "2000x3000mm", "4x6x8in", ""])
def test_paper_that_is_unknown_or_out_of_range_is_refused(paper):
    with pytest.raises(OptionError, match="paper"):
        parse_paper(paper)


def test_a_size_is_one_side_or_two():
    sizes = [parse_size(given) for given in (640, "640", 640.0, "640X480", [640, 480])]
    assert sizes == [640, 640, 640, (640, 480), (640, 480)]


@pytest.mark.parametrize("size", ["4x6", 640.5, "640x", -640, True, (1, 2, 3), "640x99999"])
def test_other_sizes_are_refused(size):
    with pytest.raises(OptionError, match="from 16 to 16384"):
        parse_size(size)
