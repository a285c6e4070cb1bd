"""The README, the manual and the notebooks run, from a folder outside the checkout."""

import doctest
import inspect
import os
import re
import runpy
import shlex
import sys
import sysconfig
from functools import cached_property
from glob import glob
from io import StringIO
from pathlib import Path

import pytest
from reference_rows import INTERNAL

from meldzoo import agents, arena, cli, envs, train

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SMALL_RUN = ["--set=deals=32", "--set=evaluation.deals=4"]


def shortened(arguments):
    """The command as written, but with little training and few deals."""
    arguments = [each for word in arguments for each in (sorted(glob(word)) if "*" in word else [word])]  # noqa: PTH207
    if arguments[0] in ("train", "exploit"):
        for flag in {"--minutes", "--steps"} & set(arguments):
            del arguments[arguments.index(flag) : arguments.index(flag) + 2]
        arguments += ["--steps=4000"] if "--resume" in arguments else ["--steps=1", *SMALL_RUN]
    return arguments + ["--deals=2"] * (arguments[0] in ("benchmark", "exploit", "review"))


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_runs(page, here, monkeypatch):
    text, names = page.read_text(encoding="utf-8"), {}
    monkeypatch.syspath_prepend(here)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    for folder in ("configs", "examples"):
        (here / folder).symlink_to(ROOT / folder)
    for language, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if file := re.match(r"# (\w+\.(?:py|yaml))\n", block):
            (here / file[1]).write_text(block)
            sys.path_importer_cache.clear()
        elif language == "python":
            exec(block, names)
        elif language == "sh":
            for command in re.findall(r"^meldzoo (?!serve)(.*)", block, re.MULTILINE):
                monkeypatch.setattr(sys, "stdin", StringIO("hint\n1\nquit\n"))
                assert cli.main(shortened(shlex.split(command, comments=True))) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for link, heading in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], link


def test_the_generated_tables_are_current():
    refreshed = runpy.run_path(str(ROOT / "docs/tables.py"))["refreshed"]
    for page in PAGES:
        assert refreshed(page.read_text(encoding="utf-8")) == page.read_text(encoding="utf-8"), "run docs/tables.py"


def test_the_reference_lists_every_public_name_and_flag():
    from typer.main import get_command

    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    names = [
        name for module in (envs, envs.pinochle, envs.auction_pinochle, agents, arena, train) for name in module.__all__
    ]
    names += [name for kind in (envs.Game, envs.Batch, agents.Agent, arena.Result) for name in dir(kind)]
    names += [
        flag for command in get_command(cli._app).commands.values() for each in command.params for flag in each.opts
    ]
    internal = " ".join(INTERNAL.values()).split()
    assert [name for name in names if not name.startswith("_") and name not in reference and name not in internal] == []


PUBLIC = [
    each
    for module in (envs, envs.pinochle, envs.auction_pinochle, agents, arena, train)
    for name in module.__all__
    if inspect.isclass(each := getattr(module, name)) or inspect.isfunction(inspect.unwrap(each))
]


def test_help_explains_every_public_name_with_its_arguments_and_members():
    unexplained = []
    for each in PUBLIC:
        text = each.__doc__ or ""
        if not text or text.startswith(f"{each.__name__}("):
            unexplained.append(each.__name__)
        if not inspect.isclass(each):
            unexplained += [
                f"{each.__name__}({name})" for name in inspect.signature(each).parameters if name not in text
            ]
            continue
        for name, member in vars(each).items():
            is_code = inspect.isroutine(member) or isinstance(member, property | cached_property)
            if is_code and not name.startswith("_") and not inspect.getdoc(getattr(each, name)):
                unexplained.append(f"{each.__name__}.{name}")
    assert unexplained == []


def test_the_examples_in_help_give_what_they_show():
    runner, finder = doctest.DocTestRunner(), doctest.DocTestFinder(recurse=False)
    results = [runner.run(example) for each in PUBLIC for example in finder.find(each)]
    assert (sum(each.failed for each in results), sum(each.attempted for each in results) > 20) == (0, True)


@pytest.mark.release
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_a_notebook_runs_and_is_kept_with_its_pictures(path, here):
    import nbclient
    import nbformat

    def pictures(notebook):
        return sum(
            "image/png" in output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])
        )

    notebook = nbformat.read(path, 4)
    kept = pictures(notebook)
    assert pictures(nbclient.execute(notebook, cwd=here, timeout=900)) == kept > 0
