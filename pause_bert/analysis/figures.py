"""The figures of a report, drawn from its numbers alone."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from pause_bert.analysis.gaps import POSITIONS
from pause_bert.analysis.tables import MAIN_POSITIONS, Report, printable
from pause_bert.analysis.verdict import EDGES

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = {"before": "#0072b2", "inside": "#e69f00", "after": "#009e73"}
_GREY = "#8c8c8c"
_MOST_GROUPS = 10
_LONGEST_NAME = 30


def figures(report: Report) -> Iterator[tuple[str, Figure]]:
    """Each figure that has something to show, after its caption."""
    if not report["pauses"]["count"]:
        return
    if all(report["histograms"][edge] for edge in EDGES):
        yield "Mean pause at each position, and the share of pauses of 60 ms or more by pair of tags.", _bars(report)
        caption = "Pauses at the edges of entities and inside them, cut at three standard deviations."
        yield caption, _histograms([report["histograms"][edge] for edge in EDGES])
        for name, groups in (("type", report["per_type"]), ("domain", report["per_domain"])):
            if len(groups) > 1:
                largest = sorted(groups, key=lambda group: -groups[group]["positions"]["before"]["count"])
                shown = {
                    group: [groups[group]["positions"][position]["mean_ms"] for position in MAIN_POSITIONS]
                    for group in largest[:_MOST_GROUPS]
                }
                cut = f", for the {_MOST_GROUPS} largest" if len(groups) > _MOST_GROUPS else ""
                yield f"Mean pause per {name}{cut}.", means_figure(shown)
    yield "All pauses, cut at three standard deviations.", _histograms([report["histograms"]["all"]])


def means_figure(means: Mapping[str, Sequence[float | None]]) -> Figure:
    """For each name, bars for its mean pause before, inside and after entities."""
    figure = Figure((8, 0.9 + 0.55 * len(means)), layout="constrained")
    axes = _tidy(figure.subplots())
    for index, position in enumerate(MAIN_POSITIONS):
        values = [of[index] for of in means.values()]
        places = np.arange(len(means)) + 0.28 * (index - 1)
        bars = axes.barh(places, [value or 0 for value in values], 0.28, color=COLOURS[position], label=position)
        axes.bar_label(bars, _labels(values, ".0f"), padding=2, fontsize=8)
    names = [name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…" for name in map(printable, means)]
    axes.set_yticks(range(len(means)), names, parse_math=False)
    axes.set(xlabel="mean pause, ms", ylim=(len(means) - 0.5, -0.5))
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    return figure


def to_svg(figure: Figure) -> bytes:
    """The same bytes for the same figure. Text stays text, which the viewer's fonts draw."""
    file = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "pause-bert"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue()


def _bars(report: Report) -> Figure:
    figure = Figure((8, 3), layout="constrained")
    left, right = map(_tidy, figure.subplots(1, 2))
    colours = {name: COLOURS.get(position, _GREY) for position, of in POSITIONS.items() for name in (position, *of)}
    for axes, samples, key, style, label in (
        (left, report["positions"], "mean_ms", ".0f", "mean pause, ms"),
        (right, report["tag_pairs"], "share_60_ms_or_more", ".1%", "pauses of 60 ms or more"),
    ):
        values = [of[key] for of in samples.values()]
        bars = axes.bar(list(samples), [value or 0 for value in values], color=[colours[name] for name in samples])
        axes.bar_label(bars, _labels(values, style), padding=2)
        axes.set_ylabel(label)
        axes.margins(y=0.1)
    right.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _histograms(histograms: Sequence[Report]) -> Figure:
    figure = Figure((8, 3), layout="constrained")
    for axes, histogram in zip(figure.subplots(1, len(histograms), squeeze=False)[0], histograms, strict=True):
        for name, counts in histogram["counts"].items():
            colour = COLOURS.get(name, _GREY)
            axes.stairs(counts, histogram["edges_ms"], fill=True, fc=(colour, 0.15), ec=colour, lw=1.8, label=name)
        _tidy(axes).set(xlabel="pause, ms", ylabel="count", yscale="log")
        axes.set_ylim(bottom=0.7)
        if len(histogram["counts"]) > 1:
            axes.legend(frameon=False)
    return figure


def _labels(values: Sequence[float | None], style: str) -> list[str]:
    return ["none" if value is None else format(value, style) for value in values]


def _tidy(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    return axes
