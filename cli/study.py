"""`meldzoo study`."""

from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.clusters import Cluster, Jobs, executor_on
from meldzoo.cli.flags import AsJson, Latex, Markdown, chosen_form
from meldzoo.common.console import notify, shell_word


def study(
    config: Annotated[Path, typer.Argument(help="A YAML config, with seeds and vary beside its settings.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Its folder. By default it has the file's name.")
    ] = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
    markdown: Markdown = False,
    latex: Latex = False,
) -> None:
    """Train settings by seeds, and compare them. Run it again to carry on."""
    from meldzoo.train import study as run
    from meldzoo.train.studies.summary import FIGURE, print_study

    form = chosen_form(as_json=as_json, markdown=markdown, latex=latex)
    with executor_on(cluster) as executor:
        found = run(config, out=out, jobs=jobs, executor=executor)
    if form:
        print(form(found))
    else:
        print_study(found)
    notify(f"The curves are in {found.folder / FIGURE}. For more: tensorboard --logdir {shell_word(found.folder)}")
    if found.failures:
        raise typer.Exit(1)
