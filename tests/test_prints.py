import io
import shlex
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
from PIL import ExifTags, Image

import caricato
from caricato.compose.wash import PAPER
from caricato.errors import OptionError
from caricato.geometry import affine
from caricato.media.encode import recorded_settings
from caricato.options import flags

QUICKLY = {"style": "photo"}
RED = (220, 0, 0)


@pytest.fixture
def logo(tmp_path):
    Image.new("RGB", (60, 30), RED).save(path := tmp_path / "secret-logo.png")
    return path


def red(image):
    return (image[..., :3] == RED).all(2)


@pytest.mark.parametrize(
    ("frame", "size"),
    [("scene", (300, 100)), ("scene", (100, 300)), ("head", (300, 100)), ("square", (100, 300))],
)
def test_a_page_of_any_shape_holds_the_whole_head(portrait, frame, size):
    drawn = portrait.draw(size=size, frame=frame, background="transparent", **QUICKLY)
    alpha, chin = drawn.image[..., 3], int(drawn.faces[0].shown[:, 1].max())
    assert alpha.shape == size[::-1] and chin < size[1] and alpha[:chin].max() == 255
    assert max(alpha[0].max(), alpha[:chin, [0, -1]].max()) < 128


def test_a_circle_stays_round_on_an_oblong_page(portrait):
    drawn = portrait.draw(size="300x200", frame="circle", background="transparent", **QUICKLY)
    plain = portrait.draw(size=180, frame="circle", background="transparent", **QUICKLY)
    assert np.abs(drawn.image[10:190, 60:240, 3].astype(int) - plain.image[..., 3]).mean() < 3


def test_a_circle_of_colour_lies_on_paper(portrait):
    drawn = portrait.draw(size="300x200", frame="circle", background="blue", **QUICKLY)
    assert tuple(drawn.image[0, 0]) == PAPER and tuple(drawn.image[100, 63]) == (0, 0, 255)


def test_paper_turns_to_suit_the_picture(group, small):
    shapes = [caricato.draw(p, paper="1x2in", **QUICKLY).image.shape[:2] for p in (group, small)]
    assert shapes == [(300, 600), (600, 300)]


def test_files_record_the_size_of_the_print(portrait):
    drawn = portrait.draw(paper="30x45mm", caption="Zoë ♥", **QUICKLY)
    png, jpg, webp = (Image.open(io.BytesIO(drawn.encode(f))) for f in ("png", "jpg", "webp"))
    assert np.allclose([png.info["dpi"], jpg.info["dpi"]], 300, atol=0.01)
    assert webp.getexif()[ExifTags.Base.XResolution] == 300
    [sheet] = pypdfium2.PdfDocument(drawn.encode("pdf"))
    assert np.allclose(np.array(sheet.get_size()) / 72 * 25.4, (30, 45), atol=0.005)
    assert sheet.get_textpage().get_text_range() == "Zoë ♥"


def test_a_vector_print_has_no_pixels_but_the_logo_s(portrait, logo):
    drawn = portrait.draw(style="cartoon", paper="1x1.5in", caption="A <b> & C", logo=logo)
    [sheet] = pypdfium2.PdfDocument(drawn.encode("pdf"))
    assert sum(isinstance(thing, pypdfium2.PdfImage) for thing in sheet.get_objects()) == 1
    shown = np.array(sheet.render(299.99 / 72).to_pil().convert("RGB"))
    assert np.abs(shown.astype(int) - drawn.image).mean() < 4
    root = ElementTree.XML(drawn.encode("svg"))
    assert [text.text for text in root.findall(".//{*}text")] == ["A <b> & C"]
    assert len(root.findall(".//{*}image")) == 1 and root.get("height") == "1.5in"


def test_points_are_given_in_the_page_s_pixels(portrait, logo):
    drawn = portrait.draw(size=400, caption="Eileen", logo=logo, exaggeration=0, **QUICKLY)
    [face] = drawn.faces
    assert drawn.image.shape[:2] == (400, 400) and red(drawn.image)[340:, 300:].sum() > 2000
    assert np.allclose(affine.apply(drawn.to_photo, face.shown), face.target)
    (x, y), (u, v) = (points.mean(0).round().astype(int) for points in (face.shown, face.target))
    near = drawn.image[y - 4 : y + 5, x - 4 : x + 5], portrait.image[v - 5 : v + 6, u - 5 : u + 6]
    assert np.abs(near[0].mean((0, 1)) - near[1].mean((0, 1))).max() < 12


@pytest.mark.parametrize("ending", ["png", "pdf"])
def test_no_file_s_name_is_recorded(run, tmp_path, small, logo, bar_font, ending):
    small.save(photo := tmp_path / "secret-photo.jpg")
    (font := tmp_path / "secret-font.ttf").write_bytes(bar_font)
    output, page = tmp_path / f"out.{ending}", ("--caption", "ab", "--font", font, "--logo", logo)
    assert run("draw", photo, "-o", output, "--style", "photo", *page)[0] == 0
    assert b"secret" not in output.read_bytes()


def test_recorded_settings_draw_the_print_again(run, tmp_path, astronaut, portrait):
    first = portrait.draw(size=(240, 160), caption="-Tom's <b>", **QUICKLY).save(tmp_path / "a.png")
    words = shlex.split(flags(recorded_settings(first)))
    assert run("draw", astronaut, "-o", tmp_path / "b.png", *words)[0] == 0
    assert np.array_equal(Image.open(first), Image.open(tmp_path / "b.png"))


def test_a_script_that_the_font_lacks_is_refused_before_any_photo_is_read(run, tmp_path):
    status, _, err = run("draw", "none.jpg", "other.jpg", "-o", tmp_path, "--caption", "Γεια")
    assert status == 2 and "--font" in err and err.count("\n") == 1


def test_the_logo_is_never_replaced(run, astronaut, logo):
    status, _, err = run("draw", astronaut, "-o", logo, "--logo", logo, "--overwrite")
    assert status == 1 and "is an input" in err


def test_sheets_and_animations_carry_the_logo_once(portrait, logo):
    page = {"size": "240x200", "logo": logo.read_bytes(), **QUICKLY}
    once = red(portrait.draw(**page).image)[165:]
    for image in (portrait.sheet(2, **page).image, portrait.animate(**page).frames[3]):
        assert np.array_equal(red(image)[165:], once) and red(image)[:165].sum() < 20 < once.sum()


def test_a_size_sets_the_density_of_paper_and_not_its_shape(portrait):
    draft = Image.open(io.BytesIO(portrait.draw(paper="4x6", size=300, **QUICKLY).encode("jpg")))
    assert sorted(draft.size) == [200, 300] and draft.info["dpi"] == (50, 50)
    with pytest.raises(OptionError, match="give one"):
        portrait.draw(paper="A4", size="500x400")
