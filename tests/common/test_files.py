import errno
import shlex
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from meldzoo.common.console import shell_word
from meldzoo.common.files import locked, read_text, write_whole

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
    if '"' in name and sys.platform == "win32":
        pytest.skip("no path has such a name here")
    assert shlex.split(shell_word(name)) == [name]


def test_on_windows_it_gets_the_quotes_that_cmd_knows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert [shell_word(name) for name in ("runs\\my run", "a&b", "a")] == ['"runs\\my run"', '"a&b"', "a"]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_empty_text_without_a_complaint(tmp_path, caplog, content):
    (tmp_path / "a").write_bytes(content)
    assert (read_text(tmp_path / "a", 1), caplog.records) == ("", [])


def test_a_file_that_another_program_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    refusals, replace = iter(range(2)), Path.replace

    def held(source, target):
        if next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    write_whole(tmp_path / "a", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"new"}


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP, 524])
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no flock")
def test_a_folder_is_held_by_a_file_where_the_file_system_has_no_locks(number, tmp_path, monkeypatch):
    monkeypatch.setattr("fcntl.flock", Mock(side_effect=OSError(number, "no locks")))
    with locked(tmp_path, "trainer"), pytest.raises(ValueError, match="another trainer"), locked(tmp_path, "trainer"):
        pass
    with locked(tmp_path, "trainer"):
        assert (tmp_path / ".lock-held").exists()
