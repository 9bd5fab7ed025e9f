import os
import re
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium on PATH"
)
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=camera)


@pytest.fixture
def page(browser, address):
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 860}), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on(
        "request", lambda r: r.url.startswith((address, "blob:", "data:")) or trouble.append(r.url)
    )
    page.goto(address, wait_until="networkidle")
    yield page
    page.close()
    assert not trouble


def upload(page, path, name=None):
    page.set_input_files(
        "#file", {"name": name or path.name, "mimeType": "", "buffer": path.read_bytes()}
    )


def shows(page, words):
    expect(page.locator("#command")).to_contain_text(words)


def pick(page, group, value):
    page.locator(f"#{group} label", has_text=value).click()


def download(page, button, path):
    with page.expect_download() as started:
        page.click(button)
    started.value.save_as(path)
    return path


def canvas(page):
    return page.evaluate("document.getElementById('picture').toDataURL()")


def test_upload_restyle_drag_and_download_match_the_command_shown(
    page, run, astronaut, tmp_path, monkeypatch
):
    upload(page, astronaut, "my face.jpg")
    shows(page, "--style paint")
    painted = canvas(page)
    pick(page, "style", "ink")
    pick(page, "framing", "head")
    shows(page, "--style ink --frame head")
    assert canvas(page) != painted

    pick(page, "mode", "points")
    box = page.get_by_title("nose tip").bounding_box()
    page.mouse.move(box["x"] + 13, box["y"] + 13)
    page.mouse.down()
    page.mouse.move(box["x"] + 38, box["y"] + 8, steps=4)
    shows(page, "--landmarks landmarks.txt")  # The picture follows before the button is let go.
    assert page.get_by_title("nose tip").bounding_box()["x"] == pytest.approx(box["x"] + 25, abs=1)
    page.mouse.up()

    monkeypatch.chdir(tmp_path)
    shutil.copy(astronaut, "my face.jpg")
    page.get_by_text("Command", exact=True).click()
    download(page, "#points", tmp_path / "landmarks.txt")
    saved = download(page, "#download", tmp_path / "saved.png")
    assert run(*shlex.split(page.inner_text("#command"))[1:], "-o", "again.png")[0] == 0
    assert np.array_equal(Image.open(saved), Image.open("again.png"))

    page.click("#undo")
    expect(page.locator("#command")).not_to_contain_text("--landmarks")


def test_a_bad_file_is_told_in_words_with_its_name_as_text(page, astronaut, tmp_path):
    upload(page, astronaut)
    shows(page, "--style")
    (bad := tmp_path / "bad").write_text("hello")
    upload(page, bad, "<b>bold.jpg")
    expect(page.get_by_role("alert")).to_contain_text("<b>bold.jpg: not a picture")
    assert page.locator("b").count() == 0 and page.inner_text("#name") == "astronaut.jpg"


def test_it_works_by_keyboard_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.get_by_text("Try an example").press("Enter")
    shows(page, "--style paint")
    page.locator("#style input:checked").press("ArrowRight")
    page.get_by_label("exaggeration").press("ArrowRight")
    shows(page, "--exaggeration 1.05 --style comic")
    page.locator("#shuffle").press("Enter")
    shows(page, "--seed")
    page.locator("#mode input:checked").press("ArrowRight")
    page.get_by_title("chin").press("ArrowDown")
    shows(page, "--landmarks")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_picking_a_face_and_the_other_views(page, group, tmp_path):
    Image.fromarray(group).save(tmp_path / "group.jpg")
    upload(page, tmp_path / "group.jpg")
    pick(page, "face", "3")
    pick(page, "background", "transparent")
    shows(page, "--frame head --background transparent --face 3")
    views = {canvas(page)}
    for mode, sign in (("compare", "#split"), ("parts", "#legend")):
        pick(page, "mode", mode)
        expect(page.locator(sign)).to_be_visible()
        views.add(canvas(page))
    assert len(views) == 3


@pytest.mark.parametrize(
    "event",
    [
        "new DragEvent('drop', {dataTransfer: data})",
        "new ClipboardEvent('paste', {clipboardData: data})",
    ],
)
def test_a_photo_can_be_dropped_or_pasted(page, event):
    page.evaluate(
        f"""async () => {{
            const data = new DataTransfer();
            data.items.add(new File([await (await fetch('api/example')).blob()], 'given.jpg'));
            dispatchEvent({event});
        }}"""
    )
    shows(page, "given.jpg --exaggeration 1 --style paint")


def test_the_camera_takes_a_photo(page):
    page.click("#camera")
    page.click("#snap")
    # The browser's mock camera shows a test pattern.
    expect(page.get_by_role("alert")).to_have_text(re.compile("camera.jpg: no face found"))
