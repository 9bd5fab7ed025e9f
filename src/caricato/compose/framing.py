"""Which part of a scene a frame shows, and where the photo fades into paper."""

from __future__ import annotations

import cv2
import numpy as np

from caricato.compose.floor import floor_of
from caricato.compose.head import Head
from caricato.compose.scene import Scene
from caricato.core.arrays import Points
from caricato.core.frames import Frame
from caricato.geometry import affine
from caricato.geometry.blend import ramp
from caricato.geometry.view import View

_LEAST_SIDE, _BORDER_STEPS = 512, 128
_OUTWARD = np.array([[-1], [1]])
# In sizes of the drawn face:
_HEADROOM = 0.16  # Between a head and a scene's edge.
_LONGEST_HAIR = 1.5  # What shows below the chin of a head that is cut out alone.
_CHIN_ROOM = 0.02  # Below a chin, so that a close-up still stands on the lower edge.
_BUST = 0.3  # What a close frame shows below the chin.
_WAIST = 1.1  # What a print shows at least below the chins of people who are not shown in full.
_LONG_CUT = 0.85  # A longer cut through a head would need too much of it made up. It stays cut.
_CUT = 0.03  # The picture ends this far short of where the photo's border cuts a face.
_WITHIN_WASH = 0.085  # The least room above a head, as a share of the photo's shorter side.
_AROUND = 0.05  # The least ground round people, as a share of their longer side.
_CLOSEST = 0.55  # The least share of the photo's side that a scene shows.
_SKY = 1.15  # The most height of a scene that ends above a table, against what its people need.
_FADE = 0.06  # The photo fades into paper over this share of the picture's shorter side.
_OPEN = 0.01  # It begins to, once this much paper shows beyond it.


def frame_view(scene: Scene, frame: Frame, size: int | tuple[int, int] | None) -> View:
    """The view of a frame. `size` is its longer side in pixels, or its width and height.

    Only a scene can lie on its side.
    """
    shape = (
        np.array(size, float) if isinstance(size, tuple) else np.ones(2) if frame.square else None
    )
    if frame.whole or not scene.heads:
        view, usual = _roomy(scene, shape, frame.closing), max(scene.photo.shape[:2])
    else:
        (head,) = scene.heads
        view = _close(scene, head, frame, shape)
        usual = max(round(max(view.width, view.height) / head.placement.growth), _LEAST_SIDE)
    if isinstance(size, tuple):
        return view.resized(*size)
    return view.scaled((size or usual) / max(view.width, view.height))


def photo_edge(scene: Scene, view: View, tile: View, ground: bool) -> np.ndarray | None:
    """How much of the photo shows over a tile of the view; None if all of it does.

    The `ground` fades out at every border that is in view, and people only at the lower one.
    """
    side = min(view.width, view.height) / view.scale
    photo, shown = _bounds(View.whole(scene.photo).corners()), _bounds(view.corners())
    paper = _OUTWARD * (shown - photo) * (1 if ground else np.array([[0, 0], [0, 1]]))
    if paper.max() <= 0.5 or not scene.bodies:
        return None
    # The fade of a side with little paper beyond it lies out of view, so it comes on gradually.
    ends = photo + _OUTWARD * np.where(paper, _FADE * ramp(paper / side, _OPEN, 0), 1) * side
    (left, top), (right, bottom) = ends.tolist()
    x, y = cv2.split(tile.grid())
    across, down = np.minimum(x - left, right - x), np.minimum(y - top, bottom - y)
    return ramp(across, 0, _FADE * side) * ramp(down, 0, _FADE * side)


def _roomy(scene: Scene, shape: np.ndarray | None, closing: float) -> View:
    """The whole photo and room for every head; or its people and some ground.

    It is only those in another `shape`, or as the frame is `closing` in.
    """
    whole = View.whole(scene.photo)
    size = np.array([whole.width, whole.height], float)
    closing *= max(map(_share, scene.heads), default=0)
    floor = size[1] + (closing and closing * (floor_of(scene) - size[1]))
    low, high = np.zeros(2), size.copy()
    if scene.people and (closing or shape is not None):
        people = _people(scene, floor).clip(0, (size[0], floor))
        share = closing if shape is None else 1
        low, high = low + share * (people[0] - low), high + share * (people[1] - high)
    lowest, at_sides = high[1], (low[0] <= 0, high[0] >= size[0])
    if shape is not None and scene.heads and lowest == floor:
        high[1] = min(lowest, max(h.dense[8, 1] + _WAIST * h.size for h in scene.heads))
    heads, walls = _headroom(scene)
    low, high = np.minimum(low, heads[0]), np.maximum(high, heads[1])
    shape = size if shape is None else shape * (size / shape).min()
    wide, tall = (high - low) / shape
    if floor < size[1] and wide > tall * _SKY:  # Elbows are cut rather than leave so much sky.
        wide = max(tall * _SKY, np.ptp(heads[:, 0]) / shape[0])
        low[0], high[0] = _narrowed(low[0], high[0], wide * shape[0], heads[:, 0])
    span = shape * max(wide, tall, 1 - closing * (1 - _CLOSEST))
    high[1] = max(high[1], min(lowest, low[1] + span[1]))
    start = _placed(low, high, span, floor, walls)
    if span[0] <= size[0] and low[0] >= 0 and high[0] <= size[0]:
        # Someone whom the photo's side cuts stays at the picture's side.
        beyond = closing * size[0] * np.logical_not(at_sides)
        start[0] = start[0].clip(-beyond[0], size[0] - span[0] + beyond[1])
    matrix = affine.chain(affine.scaling(*span / shape), affine.shifting(*start))
    return View(matrix, *shape.round().astype(int).tolist())


def _share(head: Head) -> float:
    """Of the usual change of framing. It comes gradually: a head that hardly grows needs none."""
    return min(5 * abs(head.placement.growth - 1), 1)


def _people(scene: Scene, floor: float) -> Points:
    """The bounds of everyone as far down as the floor, with some ground round them."""
    outlines = [figure.outline("person") for figure in scene.people.values()]
    points = np.vstack([*outlines, *([scene.companions.points()] if scene.companions else [])])
    bounds = _bounds(points[points[:, 1] <= max(floor, points[:, 1].min())])
    bounds[1, 1] = points[:, 1].max()
    return bounds + _OUTWARD * _AROUND * np.ptp(bounds, axis=0).max()


def _headroom(scene: Scene) -> tuple[Points, Points]:
    """As `_room`, for all the heads that move."""
    whole, walls = View.whole(scene.photo), _OUTWARD * np.full(2, np.inf)
    room = -walls
    for head in (head for head in scene.heads if head.moves):
        margin = _HEADROOM * _share(head)
        own, cut = _room(head, whole, margin, _cropped(head) if scene.ground else None)
        if np.isfinite(cut[0, 1]):
            # Room for the hair at the sides would lift the body off the lower edge.
            left, right = _bounds(head.dense)[:, 0]
            own[:, 0] = max(own[0, 0], left), min(own[1, 0], right)
        else:
            wash = _share(head) * _WITHIN_WASH * min(whole.width, whole.height)
            own[0, 1] -= max(wash - margin * head.size, 0)
        room = _OUTWARD * np.maximum(_OUTWARD * room, _OUTWARD * own)
        walls = _OUTWARD * np.minimum(_OUTWARD * walls, _OUTWARD * cut)
    return room, walls


def _narrowed(left: float, right: float, width: float, held: np.ndarray) -> tuple[float, float]:
    """The part of a stretch that is centred on what it must hold."""
    start = float(np.clip(held.mean() - width / 2, left, right - width))
    return start, start + width


def _close(scene: Scene, head: Head, frame: Frame, shape: np.ndarray | None) -> View:
    level = View.around(head.outline, head.face.frame.quarters)
    (low, high), walls = _room(head, level, frame.margin)
    floor = level.locate(View.whole(scene.photo).corners())[:, 1].max() + 1
    chin = level.locate(head.dense)[:, 1].max()
    high[1] = chin + (_BUST + frame.margin) * head.size
    if scene.bodies:
        high[1] = max(min(high[1], floor), chin + _HEADROOM * head.size)
    else:
        tips = level.locate(head.hull)[:, 1].max() + frame.margin * head.size
        high[1] = np.clip(tips, high[1], chin + _LONGEST_HAIR * head.size)
    span = high - low if shape is None else shape * ((high - low) / shape).max()
    start = _placed(low, high, span, floor if scene.bodies else np.inf, walls)
    return level.part(*np.round([*start, *span]).astype(int).tolist())


def _placed(low: Points, high: Points, span: np.ndarray, floor: float, walls: Points) -> Points:
    """The top left of a view of `span` that is centred on some bounds.

    It reaches no lower than it must past the `floor`, so that bodies stand on its edge, unless
    that would take it past the `walls`.
    """
    left, top = (low + high - span) / 2
    start = np.array([left, min(top, max(floor, high[1]) - span[1])])
    start = np.minimum(start, np.maximum(walls[1], high) - span)
    return np.maximum(start, np.minimum(walls[0], low))


def _room(
    head: Head, level: View, margin: float, cropped: Points | None = None
) -> tuple[Points, Points]:
    """The bounds that a head needs in a view's pixels, and those that the view may not pass.

    Where the photo lacks part of a face, the head runs off the picture as it does off the photo.
    """
    room = _bounds(level.locate(head.outline)) + _OUTWARD * margin * head.size
    room[1, 1] = level.locate(head.dense)[:, 1].max() + min(margin, _CHIN_ROOM) * head.size
    cut = head.figure.incomplete & (head.face.frame.quarters == 0)
    walls = _OUTWARD * np.full(2, np.inf) if cropped is None else cropped
    room = np.where(np.isfinite(walls), walls, room)
    if not cut.any():
        return room, walls
    last = np.array(head.figure.photo.shape[1::-1]) - 1
    on_photo = affine.apply(head.matrix, head.warp.forward(head.face.dense.clip(0, last)))
    seen = _bounds(level.locate(on_photo)) - _OUTWARD * _CUT * head.size
    return np.where(cut, seen, room), np.where(cut, seen, walls)


def _cropped(head: Head) -> Points:
    """The bounds at which the photo's border cuts a good part off a head; infinite elsewhere."""
    walls, photo = _OUTWARD * np.full(2, np.inf), head.figure.photo
    corners = View.whole(photo).corners()
    for start, end, side in ((0, 1, (0, 1)), (0, 3, (0, 0)), (1, 2, (1, 0))):
        border = np.linspace(corners[start], corners[end], _BORDER_STEPS, dtype=np.float32)
        cut = border[head.figure.cutout.at("head", border[None])[0] > 0.5]
        if len(cut) * np.linalg.norm(border[1] - border[0]) > _LONG_CUT * head.face.frame.size:
            drawn = affine.apply(head.matrix, head.warp.forward(cut.astype(float)))
            walls[side] = np.median(drawn[:, side[1]])
    return walls


def _bounds(points: Points) -> Points:
    return np.array([points.min(0), points.max(0)])
