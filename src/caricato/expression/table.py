"""The table of expressions. Lengths are in face sizes; a pair is the image's left, then right."""

from __future__ import annotations

from dataclasses import dataclass

from caricato.core.expressions import ExpressionName


@dataclass(frozen=True)
class Brow:
    """How far a brow moves."""

    inner: float = 0
    """Upward, at the end beside the nose."""
    middle: float = 0
    outer: float = 0
    knit: float = 0
    """Toward the nose."""


@dataclass(frozen=True)
class Eye:
    """An eye is opened wider or shut. It is never narrowed, and its corners keep their level."""

    wide: float = 1
    """Its height, as a multiple of what it is."""
    shut: float | None = None
    """How far the lash line of a shut eye arches upward, in eye widths; below 0 it hangs."""


@dataclass(frozen=True)
class Mouth:
    """Where the mouth ends up, whatever it was doing, measured from the line of resting lips."""

    width: float
    """In distances between the eyes. A usual mouth at rest has 0.8."""
    corners: tuple[float, float]
    """Above the line."""
    upper: float = 0
    """The upper lip's inner edge, above the line."""
    gap: float | None = 0
    """Between the lips. None keeps the person's own opening and teeth."""
    fullness: float = 0.7
    """The opening's outline: 0.5 is an ellipse, and 1 comes to a point at the corners."""
    aside: float = 0
    """To the right."""
    lips: float = 1
    """Their thickness, as a multiple of what it is. It is never more than 1."""
    pucker: float = 0
    """The thickness that a thin lower lip is pushed out to. Fuller lips stay as they are."""
    teeth: float = 0
    """The height of the upper teeth that shows."""
    tongue: float = 0
    """How far the tongue hangs out over the lower lip."""


@dataclass(frozen=True)
class Expression:
    mouth: Mouth
    brows: tuple[Brow, Brow]
    eyes: tuple[Eye, Eye] = (Eye(), Eye())
    jaw: float = 0
    """How far the chin is below its place at rest."""
    furrow: float = 0
    """How dark the lines between the brows are, from 0 to 1."""


def _both(brow: Brow) -> tuple[Brow, Brow]:
    return brow, brow


BY_NAME: dict[ExpressionName, Expression] = {
    "smile": Expression(
        Mouth(width=1.0, corners=(0.068, 0.068), upper=0.004, gap=None, lips=0.86),
        _both(Brow(inner=0.014, middle=0.016, outer=0.008)),
    ),
    "laugh": Expression(
        Mouth(width=0.95, corners=(0.042, 0.042), upper=0.026, gap=0.16, lips=0.72, teeth=0.048),
        _both(Brow(inner=0.03, middle=0.036, outer=0.014)),
        jaw=0.075,
    ),
    "surprise": Expression(
        Mouth(
            width=0.56,
            corners=(-0.06, -0.06),
            upper=0.016,
            gap=0.165,
            fullness=0.5,
            lips=0.8,
            teeth=0.026,
        ),
        _both(Brow(inner=0.062, middle=0.075, outer=0.04)),
        (Eye(wide=1.45), Eye(wide=1.45)),
        jaw=0.09,
    ),
    "frown": Expression(
        Mouth(width=0.76, corners=(-0.048, -0.048), upper=0.004, lips=0.85, pucker=0.045),
        _both(Brow(inner=-0.052, middle=-0.02, outer=0, knit=0.024)),
        (Eye(wide=1.12), Eye(wide=1.12)),
        furrow=1,
    ),
    "wink": Expression(
        Mouth(width=0.98, corners=(0.042, 0.084), gap=None, aside=0.012, lips=0.86),
        (Brow(inner=0.026, middle=0.04, outer=0.024), Brow(inner=-0.014, middle=-0.022)),
        (Eye(wide=1.1), Eye(shut=0.2)),
    ),
    "sad": Expression(
        Mouth(width=0.8, corners=(-0.06, -0.06), upper=0.008, lips=0.95, pucker=0.055),
        _both(Brow(inner=0.066, middle=0.004, outer=-0.022, knit=0.014)),
        (Eye(wide=1.15), Eye(wide=1.15)),
    ),
    "sceptical": Expression(
        Mouth(width=0.72, corners=(-0.048, 0.01), aside=0.045, lips=0.85, pucker=0.045),
        (Brow(inner=0.04, middle=0.095, outer=0.06), Brow(inner=-0.032, middle=-0.026, knit=0.012)),
        (Eye(wide=1.2), Eye()),
    ),
    "sleepy": Expression(
        Mouth(width=0.5, corners=(-0.052, -0.052), upper=0.012, gap=0.14, fullness=0.5, lips=0.8),
        _both(Brow(inner=0.034, middle=0.028, outer=0)),
        (Eye(shut=-0.22), Eye(shut=-0.22)),
        jaw=0.06,
    ),
    "cheeky": Expression(
        Mouth(width=0.9, corners=(0.046, 0.046), upper=0.006, gap=0.05, lips=0.7, tongue=0.11),
        _both(Brow(inner=0.03, middle=0.045, outer=0.028)),
        (Eye(wide=1.15), Eye(wide=1.15)),
        jaw=0.025,
    ),
    "kiss": Expression(
        Mouth(width=0.44, corners=(0.008, 0.008), gap=0.028, fullness=4, lips=0.9, pucker=0.072),
        (Brow(inner=0.01), Brow(inner=0.03, middle=0.04, outer=0.02)),
        (Eye(shut=0.2), Eye(wide=1.1)),
        jaw=0.012,
    ),
}
