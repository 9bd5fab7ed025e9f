import av
import numpy as np
import pytest

import caricato
from caricato.core.errors import ImageError


def film(path, frames, rotation=0, sound="aac"):
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", 10, options={"crf": "12"})
        video.height, video.width = frames[0].shape[:2]
        if rotation:
            video.set_display_rotation(rotation)
        audio = container.add_stream(sound, 48_000, layout="mono")
        tone = np.sin(np.arange(4800 * len(frames)) * 0.05).astype(np.float32)[None] / 2
        samples = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
        samples.sample_rate, samples.pts = 48_000, 0
        for frame in frames:
            container.mux(
                video.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(frame), "rgb24"))
            )
        container.mux([*video.encode(), *audio.encode(samples), *audio.encode()])
    return path


def frames_of(path):
    with av.open(str(path)) as container:
        return np.array([frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)])


@pytest.mark.parametrize(
    ("name", "sound"), [("out.mp4", "aac"), ("out.mp4", "pcm_s16le"), ("out.webm", "aac")]
)
def test_rotation_length_and_sound_are_kept(small, tmp_path, name, sound):
    source = film(tmp_path / "in.mov", [np.rot90(small, -1)] * 5, rotation=90, sound=sound)
    output = caricato.Artist().draw_video(source, tmp_path / name, style="photo", exaggeration=0)
    drawn = frames_of(output)
    assert drawn.shape == (5, 300, 260, 3)
    assert np.abs(drawn[2].astype(float) - small).mean() < 6
    with av.open(str(output)) as container:
        heard = np.hstack([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert abs(len(heard) - 24_000) < 3000 and heard.std() > 0.15


def test_a_moving_face_is_followed_with_one_shape(portrait, tmp_path):
    frames = [portrait.image[:260, left : left + 300] for left in range(60, 108, 8)]
    output = caricato.Artist().draw_video(film(tmp_path / "in.mp4", frames), tmp_path / "out.mp4")
    first, last = (caricato.read(frame).faces[0] for frame in frames_of(output)[[0, -1]])
    assert np.abs(first.landmarks - (40, 0) - last.landmarks).mean() < 2
    assert np.abs(first.landmarks + np.array([60, 0]) - portrait.faces[0].landmarks).mean() > 2


def test_sensor_noise_does_not_make_the_paint_flicker(small, tmp_path):
    noise = np.random.default_rng(0).normal(0, 3, (8, 300, 260, 3))
    source = film(tmp_path / "in.mp4", (np.asarray(small) + noise).clip(0, 255).astype(np.uint8))
    output = caricato.Artist().draw_video(source, tmp_path / "out.mp4", style="comic")
    before, after = (
        np.abs(np.diff(frames_of(path).astype(float), axis=0)).mean() for path in (source, output)
    )
    assert after < before


def test_a_bad_video_leaves_no_file(faceless, tmp_path):
    (tmp_path / "text.mp4").write_text("not a video")
    empty = film(tmp_path / "empty.mp4", [np.asarray(faceless)] * 2)
    with pytest.raises(ImageError, match=r"text.mp4: not a video"):
        caricato.Artist().draw_video(tmp_path / "text.mp4", tmp_path / "out" / "a.mp4")
    with pytest.raises(caricato.NoFaceError):
        caricato.Artist().draw_video(empty, tmp_path / "out" / "a.mp4")
    assert not list((tmp_path / "out").iterdir())
