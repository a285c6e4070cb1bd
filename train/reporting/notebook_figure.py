"""A figure that shows itself in a notebook. Matplotlib's own does so only once pyplot has drawn something."""

import io

from matplotlib.figure import Figure


class NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=100)
        return picture.getvalue()
