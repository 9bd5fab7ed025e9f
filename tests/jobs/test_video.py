from pathlib import Path

import av
import numpy as np
import pytest

import caricato
from caricato.errors import ImageError


def film(path, frames, sound="aac"):
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", 10, options={"crf": "12"})
        video.codec_context.height, video.codec_context.width = frames[0].shape[:2]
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
def test_length_and_sound_are_kept(small, tmp_path, name, sound):
    source = film(tmp_path / "in.mov", [np.asarray(small)] * 3, sound=sound)
    output = caricato.Artist().draw_video(source, tmp_path / name, style="photo", exaggeration=0)
    drawn = frames_of(output)
    assert drawn.shape == (3, 300, 260, 3)
    assert np.abs(drawn[2].astype(float) - small).mean() < 6
    with av.open(str(output)) as container:
        heard = np.hstack([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert abs(len(heard) - 14_400) < 3000 and heard.std() > 0.15


def test_a_video_takes_a_shape_and_a_caption(small, tmp_path):
    source = film(tmp_path / "in.mp4", [np.asarray(small)] * 2)
    page = {"size": "160x240", "caption": "Hello", "style": "photo"}
    drawn = frames_of(caricato.Artist().draw_video(source, tmp_path / "out.mp4", **page))
    assert drawn.shape == (2, 240, 160, 3)
    assert drawn[1, 220:232].min() < 100 and drawn[1, 220:, :40].min() > 230


def test_a_moving_face_is_followed_with_one_shape(portrait, tmp_path):
    frames = [portrait.image[:260, left : left + 300] for left in range(60, 108, 10)]
    output = caricato.Artist().draw_video(film(tmp_path / "in.mp4", frames), tmp_path / "out.mp4")
    first, last = (caricato.read(frame).faces[0] for frame in frames_of(output)[[0, -1]])
    moves = first.landmarks - last.landmarks
    assert moves[:, 0].mean() > 25 and np.abs(moves - moves.mean(0)).mean() < 2
    assert first.frame.size > 1.1 * portrait.faces[0].frame.size


def test_sensor_noise_does_not_make_the_paint_flicker(small, tmp_path):
    noise = np.random.default_rng(0).normal(0, 3, (8, 300, 260, 3))
    source = film(tmp_path / "in.mp4", (np.asarray(small) + noise).clip(0, 255).astype(np.uint8))
    output = caricato.Artist().draw_video(source, tmp_path / "out.mp4", style="comic")
    before, after = (
        np.abs(np.diff(frames_of(path).astype(float), axis=0)).mean() for path in (source, output)
    )
    assert after < before


def test_a_replaced_background_stays_replaced_while_the_face_is_covered(tmp_path):
    source = Path(__file__).parents[1] / "awkward" / "face-covered.mp4"
    # A head that grows as it comes back would move the frame, and so the share of the background.
    plain = {"style": "photo", "exaggeration": 0, "size": 96}
    output = caricato.Artist().draw_video(
        source, tmp_path / "out.mp4", background="#00ff00", **plain
    )
    green = (np.abs(frames_of(output).astype(int) - (0, 255, 0)) < 40).all(3)
    assert green[:, :8, [2, -3]].all()
    shares = green.mean((1, 2))
    assert 0.9 * shares[0] < shares.min() < 0.6 and shares.max() > 0.8


def test_a_head_eases_in_when_someone_appears(small, faceless, tmp_path):
    frames = [np.asarray(faceless.resize(small.size))] * 4 + [np.asarray(small)] * 9
    output = caricato.Artist().draw_video(
        film(tmp_path / "in.mp4", frames), tmp_path / "out.mp4", style="photo", feature={"head": 3}
    )
    sizes = [caricato.read(frame).faces[0].frame.size for frame in frames_of(output)[7::2]]
    assert caricato.read(small).faces[0].frame.size < sizes[0] < sizes[-1] < 1.3 * sizes[0]


def test_a_bad_video_leaves_no_file(faceless, tmp_path):
    (tmp_path / "text.mp4").write_text("not a video")
    empty = film(tmp_path / "empty.mp4", [np.asarray(faceless)] * 2)
    with pytest.raises(ImageError, match=r"text.mp4: not a video"):
        caricato.Artist().draw_video(tmp_path / "text.mp4", tmp_path / "out" / "a.mp4")
    with pytest.raises(caricato.NoFaceError):
        caricato.Artist().draw_video(empty, tmp_path / "out" / "a.mp4")
    assert not list((tmp_path / "out").iterdir())
