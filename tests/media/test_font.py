import io

import pytest

from caricato.errors import FontError
from caricato.media.font import bundled_font, read_font


def test_the_built_in_font_has_accents_cyrillic_and_hearts():
    font = bundled_font()
    for text in ("Zoë Łukasz Nguyễn Ștefan Çağrı Þór", "Алёна Їжак", "♥", "❤️", "“1–2” €"):
        font.check(text)
        assert font.ink(text, 20, 0, 0)[0].max() == 255


def test_letters_that_a_font_lacks_are_named_with_the_option_that_mends_it():
    with pytest.raises(FontError, match=r"cannot write 安 娜 in .*--font"):
        bundled_font().check("Tom & 安娜")


@pytest.mark.parametrize(
    ("text", "heights"),
    [("ab", [2, 4]), ("אב", [8, 6]), ("a אב", [2, 0, 8, 6]), ("א ב ab", [2, 4, 0, 8, 0, 6])],
)
def test_each_script_runs_its_own_way(bar_font, text, heights):
    ink, left, _ = read_font(bar_font).ink(text, 10, 0, 0)
    assert (ink > 127).sum(0)[2 - left :: 5].tolist() == heights


def test_a_font_is_a_path_bytes_or_an_open_file(bar_font, tmp_path):
    (path := tmp_path / "bars").write_bytes(bar_font)
    sources = [path, str(path), bar_font, io.BytesIO(bar_font)]
    assert [read_font(source).width("a b") for source in sources] == [1.5] * 4


@pytest.mark.parametrize(
    ("source", "cause"),
    [(b"", "not a TrueType"), (b"wOF2" * 99, "not a TrueType"), ("Arial", "Arial: No such file")],
)
def test_what_is_no_font_is_refused(source, cause):
    with pytest.raises(FontError, match=cause):
        read_font(source)


def test_a_font_that_is_cut_off_is_refused():
    whole = bundled_font().subset("".join(map(chr, range(32, 400))))
    for share in (0.1, 0.5, 0.9):
        with pytest.raises(FontError):
            read_font(whole[: int(share * len(whole))]).check("Zoë")
