import shlex
import sys

import pytest

from meldzoo.common.console import shell_word
from meldzoo.common.files import read_text

TEXTS = ["", "a: 1", "meld_values: {run: 160}\r\n", "a: 1\n# Müller, €5\n", "# perché\n", "# coding: latin-1\na: “è”"]


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.lowest
def test_unicode_is_read_exactly_however_short(tmp_path, encoding, mark):
    for text in [*TEXTS[1:], "a: ♠ 日本"]:
        (tmp_path / "a").write_bytes((mark + text).encode(encoding))
        assert read_text(tmp_path / "a", 1) == text


@pytest.mark.lowest
def test_windows_1252_is_too(tmp_path):
    for text in TEXTS:
        (tmp_path / "a").write_bytes(text.encode("cp1252"))
        assert read_text(tmp_path / "a", 1) == text


@pytest.mark.parametrize("name", ["runs/a", "my run", "it's", "a&b", "$HOME", 'say "x"', "a\\b"])
def test_a_path_in_advice_is_one_word_to_the_shell(name):
    assert shlex.split(shell_word(name)) == [name]


def test_on_windows_it_gets_the_quotes_that_cmd_knows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert [shell_word(name) for name in ("runs\\my run", "a&b", "a")] == ['"runs\\my run"', '"a&b"', "a"]
