import runpy
from pathlib import Path

TOOLS = Path(__file__).parents[3] / "tools"


def test_the_committed_types_of_the_page_are_current():
    current = runpy.run_path(str(TOOLS / "page_types.py"))["declarations"]()
    committed = (TOOLS / "page_types.d.ts").read_text(encoding="utf-8")
    assert committed == current, "run `python tools/page_types.py`, and then `npm run lint`"
