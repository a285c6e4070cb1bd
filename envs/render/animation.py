"""The scenes of a recorded game as an animated GIF."""

import io
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from meldzoo.common.errors import BadInput
from meldzoo.common.files import write_whole
from meldzoo.envs.render.picture import picture_of
from meldzoo.envs.render.scenes import Scene

MOST_FRAMES = 1000  # Pillow holds them all in memory.
MILLISECONDS = 800


def write_gif(shown: Sequence[Scene], path: Path) -> None:
    if path.suffix.lower() != ".gif":
        raise BadInput(f"{path} should end in .gif")
    if len(shown) > MOST_FRAMES:
        raise BadInput(f"{len(shown):,} moves are too many for one animation: choose a deal with --deal")
    # One palette for all the frames keeps the felt from flickering, and the file small.
    samples = [picture_of(*scene[:3]) for scene in shown[:: max(1, len(shown) // 4)]]
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    frames = (picture_of(*scene[:3]).quantize(palette=palette, dither=Image.Dither.NONE) for scene in shown)
    durations = [MILLISECONDS] * (len(shown) - 1) + [5 * MILLISECONDS]
    content = io.BytesIO()
    next(frames).save(content, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    write_whole(path, content.getvalue())
