"""`meldzoo suite`."""

from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.clusters import Cluster, Jobs, executor_on
from meldzoo.cli.flags import AsJson, Latex, Markdown, chosen_form
from meldzoo.common.console import notify, shell_word


def suite(
    configs: Annotated[
        list[Path] | None, typer.Argument(help="YAML configs without a variant: your changes to the presets.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="For the runs, tables and figures. With a config it is suite.")
    ] = None,
    tasks: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="Some of the tasks, with commas between. By default all.")
    ] = None,
    seeds: Annotated[int, typer.Option(metavar="N", help="Runs for each row.")] = 5,
    first_seed: Annotated[int, typer.Option(metavar="N", help="To check a row on other seeds.")] = 1,
    jobs: Jobs = None,
    cluster: Cluster = None,
    as_json: AsJson = False,
    markdown: Markdown = False,
    latex: Latex = False,
) -> None:
    """Run the standard benchmark, and print your rows beside the references. Run it again to carry on."""
    from meldzoo.train import suite as run
    from meldzoo.train.suites.rows import print_suite

    form = chosen_form(as_json=as_json, markdown=markdown, latex=latex)
    names = [name.strip() for given in tasks for name in given.split(",")] if tasks else None
    with executor_on(cluster) as executor:
        found = run(configs, out=out, tasks=names, seeds=seeds, first_seed=first_seed, jobs=jobs, executor=executor)
    if form:
        print(form(found))
    else:
        print_suite(found)
    if found.folder:
        notify(
            f"The tables and figures are in {found.folder}. For more: tensorboard --logdir {shell_word(found.folder)}"
        )
    if found.failures:
        raise typer.Exit(1)
