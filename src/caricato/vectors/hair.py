"""Hair: a few tones of its own colours, and locks or curls that follow its grain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from caricato.core.arrays import Points
from caricato.core.cached import cached_property
from caricato.geometry import curves
from caricato.geometry.blend import blur, blur_within, filled, grown
from caricato.vectors import strokes
from caricato.vectors.colours import INK, Colour, hair_colour, lightness, mixed, toned, usual
from caricato.vectors.marks import Mark, Shape, Stroke, dabs, tapered
from caricato.vectors.shading import Tone, toning

# Lengths are in widths of the pen.
CURL = 2.3
"""A curl's radius."""
_RIM = 2.2  # The ground shows through this much of the hair's edge.
# By the share of hair within that rim: with a grain less clear than this, it is drawn in curls.
# Cropped hair of less L* than the last shows little but its edges, which pass for grain.
_CURLY, _DARK = ((0.4, 0.6), (0.25, 0.18)), 30
_SLIVER = 0.15  # With less of it within the rim, too little hair shows to tell.
_TELLING = 100  # Less area than this shows no curls.
_STRAIGHT = ((0.2, 0.4), (0.3, 1))  # The clearer the grain, the more of these two it is given:
_GRAIN, _COMBING = 1.5, 7  # its direction is averaged over one, and its tones along the other.
# Each tone's range, in deviations of the hair's light; and its least and most difference in L*.
_BANDS = ((-0.45, -1.4, -5, -12), (-1.4, -99, -11, -27), (0.7, 1.7, 5, 11), (1.7, 99, 11, 25))
_GLEAMS = strokes.Spacing(apart=1.1, shortest=5, longest=22, pull=0.15)
_PARTINGS = strokes.Spacing(apart=1.2, shortest=5, longest=45, pull=0.1)
_LOCK = (0.42, 0.12)  # The widths at which one starts, and ends.
_STRANDS = strokes.Spacing(apart=0.9, shortest=5, longest=40)
_STRAND_WIDTH = ((15, 55), (1.3, 0.15))  # By the hair's L*.


@dataclass(frozen=True, eq=False)
class Hair:
    lab: np.ndarray
    inside: np.ndarray
    """A mask that is not empty."""
    pen: float
    sharp: np.ndarray | bool = False
    """Where the photo is fine enough to show curls."""

    @cached_property
    def colour(self) -> Colour:
        return hair_colour(self._middle)

    @property
    def ink(self) -> Colour:
        return mixed(toned(self.colour, -26), 0.4 * INK, 0.3)

    @cached_property
    def curly(self) -> bool:
        deep = grown(self.inside.view(np.uint8), -_RIM * self.pen).sum() / self.inside.sum()
        most = np.interp(deep if self._middle[0] < _DARK else 1, *_CURLY)
        return bool(deep > _SLIVER and self._clarity < most)

    def marks(self, coloured: bool) -> list[Mark]:
        """What lies on the hair's flat colour, or stands for it where all is line."""
        pen, core, fine = self.pen, self._core, self._fine()
        light = blur(filled(self.lab[..., 0].copy(), core.astype(np.float32)), 0.5 * pen)
        light = blur(light, 1.4 * pen) if self.curly else self._combed(light)
        spread = np.hypot(light[core].std(), 2)
        relief = 0.85 * (light - np.median(light[core])) / spread
        if not self.curly:  # Each lock stands out, and shine breaks into strands.
            relief += 0.3 * self._scaled(light - blur(light, 4 * pen)) + 0.2 * fine * (relief > 0)
        marks: list[Mark] = [*self._tones(relief)] if coloured else []
        step = np.clip(0.9 * spread, 6, 14)
        gleam = toned(self.colour, (1 if self.curly else 1.7) * step, 1.15)
        if self.curly:
            dark, lit = self._curls(-fine), self._curls(fine)
            marks += [dabs(lit, 0.6 * pen, gleam)] if coloured else []
            dark += [] if coloured else lit
            return marks + [tapered(own, 0.8 * pen, self.ink) for own in dark]
        if coloured:
            shine = core * (relief + 0.6 * fine)
            gleams = strokes.follow(shine, self._angle, (1.4, 0.1), _GLEAMS, pen)
            marks.append(dabs(gleams, 0.7 * pen, gleam))
        else:  # With no colour to show it, dark hair is told by its many heavy strands.
            weight = np.interp(lightness(self.colour), *_STRAND_WIDTH) - 0.2 * relief + 0.04 * fine
            marks += self._locks(weight, _STRANDS)
        return marks + self._locks(0.44 - 0.17 * (fine + relief).clip(-2.4), _PARTINGS)

    def _tones(self, relief: np.ndarray) -> list[Shape]:
        """Each has the colour of its own strands, so that streaks, roots and shine are kept."""
        tones = []
        for beyond, further, *differences in _BANDS:
            if (band := self._core & (relief / beyond > 1) & (relief / further < 1)).any():
                change = self.lab[band].mean(0) - self._middle
                change[0] = np.clip(1.1 * change[0], min(differences), max(differences))
                tones.append(Tone(beyond, hair_colour(self._middle + change)))
        near = grown(self.inside * np.float32(1), 5 * self.pen)
        return toning(relief, near, tones, 0.6 * self.pen)

    def _locks(self, weight: np.ndarray, spacing: strokes.Spacing) -> list[Stroke]:
        """Strokes as wide, in pens, as a map says."""
        lines = strokes.follow(weight * self.inside, self._angle, _LOCK, spacing, self.pen)
        widths = [self.pen * max(curves.values_at(weight, line).mean(), 0.3) for line in lines]
        return [tapered(*own, self.ink, ends=0.05) for own in zip(lines, widths, strict=True)]

    def _curls(self, fine: np.ndarray) -> list[Points]:
        """An arc along each of a map's highest strands, bent to one side and the other in turn."""
        within = grown(self.inside.view(np.uint8), -self.pen) > 0
        y, x = np.nonzero((fine == grown(fine, 0.7 * CURL * self.pen)) & within)
        number, angle = np.arange(len(x)), strokes.creases(-fine, 0.4 * self.pen)[1][y, x]
        size = (0.65 + 0.15 * np.sin(2.4 * number)) * CURL * self.pen * (-1) ** number
        arc = np.exp(1j * np.linspace(-1.6, 1.6, 10)) - 0.7
        arcs = (x + 1j * y)[:, None] + np.outer(1j * size * np.exp(1j * angle), arc)
        return list(np.stack([arcs.real, arcs.imag], -1))

    @cached_property
    def _core(self) -> np.ndarray:
        core = grown(self.inside.view(np.uint8), -_RIM * self.pen) > 0
        return core if core.sum() > 0.5 * self.inside.sum() else self.inside

    @cached_property
    def _middle(self) -> np.ndarray:
        """Fair hair is its lit strands, and dark hair its depths."""
        fair = np.interp(np.median((lab := self.lab[self._core])[:, 0]), (25, 55), (0, 1))
        return usual(lab, 25 + 20 * fair, 65 + 15 * fair)

    @cached_property
    def _grain(self) -> np.ndarray:
        light = blur_within(np.log(self.lab[..., 0] + 10), self._core, 0.8)
        return strokes.flow(light - blur(light, 3), self._core, 0.8 * self.pen)

    @cached_property
    def _clarity(self) -> float:
        """How much of the grain is left over a wider area, from 0 to 1."""
        clear = np.linalg.norm(blur(self._grain, 2 * self.pen)[self._core & self.sharp], axis=1)
        return float(np.median(clear)) if len(clear) > _TELLING * self.pen**2 else 1

    @cached_property
    def _angle(self) -> np.ndarray:
        """Where the photo shows no grain, hair runs along its own edge."""
        pen, straight = self.pen, float(np.interp(self._clarity, *_STRAIGHT))
        edge = strokes.flow(blur(self.inside * np.float32(1), 3 * pen), self.inside, 3 * pen)
        return strokes.angles(blur(self._grain, _GRAIN * straight * pen) + 0.15 * straight * edge)

    def _fine(self) -> np.ndarray:
        """How much lighter each strand is than those beside it."""
        light = blur(np.log(self.lab[..., 0] + 10), 0.3 * self.pen)
        fine = light - blur(light, (0.4 if self.curly else 1.15) * self.pen)
        return self._scaled(fine if self.curly else self._combed(fine))

    def _combed(self, values: np.ndarray) -> np.ndarray:
        reach = _COMBING * float(np.interp(self._clarity, *_STRAIGHT)) * self.pen
        return strokes.combed(values, self._angle, reach)

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return values / (values[self._core].std() + 1e-3)
