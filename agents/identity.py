"""Digests of what decides an agent's moves, by which a journal or a study knows that it is still the same agent."""

import ast
import hashlib
import json
import pickle
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path
from types import SimpleNamespace
from typing import Any

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)
ASSIGNMENTS = (ast.Assign, ast.AugAssign, ast.AnnAssign)


def digest_of_data(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, default=repr).encode()).hexdigest()


def digest_of_code(code: Any) -> str | None:
    """Of a class or a function, all that it uses in its module, and the user's own modules that those import.

    Comments, layout and the module's other classes do not count. Code that has no file, as in a notebook, has none.
    """
    module = sys.modules.get(code.__module__)
    if module is None or not (file := Path(getattr(module, "__file__", None) or "")).name.endswith(".py"):
        return None
    root = file.parents[module.__name__.count(".") + (file.name == "__init__.py")]
    # Among installed packages, only the class's own is the user's.
    prefix = module.__name__.partition(".")[0] if root.name.endswith("-packages") else ""
    try:
        used = _used_by(code.__qualname__.partition(".")[0], _parsed(file), is_script=module.__name__ == "__main__")
        sources, waiting = {"": ast.unparse(used)}, list(_imported_by(used, module.__package__))
        while waiting:
            if (name := waiting.pop()) not in sources and name.startswith(prefix) and (path := _file_of(name, root)):
                sources[name] = ast.unparse(tree := _parsed(path))
                waiting += _imported_by(tree, name if path.name == "__init__.py" else name.rpartition(".")[0])
    except (OSError, SyntaxError, ImportError):
        return None
    return digest_of_data(sources)


def digest_of_state(instance: object, variant: Any) -> str | None:
    """Of its attributes, weights included. One that holds what cannot be pickled, such as a connection, has none."""
    digest = hashlib.sha256()
    try:
        _StatePickler(SimpleNamespace(write=digest.update), variant).dump(instance)
    except Exception:  # A user's class may raise anything here.
        return None
    return digest.hexdigest()


class _StatePickler(pickle.Pickler):
    """Gives the same bytes in every process, which a set's order and a tensor's address would not."""

    def __init__(self, file: Any, variant: Any) -> None:
        super().__init__(file)
        self._variant = variant

    def persistent_id(self, value: Any) -> Any:
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if (torch := sys.modules.get("torch")) and isinstance(value, torch.Tensor):
            return [str(value.shape), value.detach().cpu().reshape(-1).view(torch.uint8).numpy().tobytes()]
        if not (type(value).__module__.startswith("meldzoo.") and hasattr(value, "identity")):
            return None
        if (identity := value.identity(self._variant)) is None:
            raise pickle.PicklingError(f"{value} has no identity")
        return identity


def _used_by(name: str, module: ast.Module, *, is_script: bool) -> ast.Module:
    """The statements that the name depends on. A script's calls and blocks run the benchmark, so they are left out."""
    is_plain = [isinstance(each, (*DEFINITIONS, *IMPORTS, *ASSIGNMENTS)) for each in module.body]
    kept = [each for each, plain in zip(module.body, is_plain, strict=True) if not (plain or is_script)]
    while True:
        needed = {name, "*"} | {node.id for each in kept for node in ast.walk(each) if isinstance(node, ast.Name)}
        if not (more := [each for each in module.body if each not in kept and needed & _bound_by(each)]):
            return ast.Module([each for each in module.body if each in kept], [])
        kept += more


def _bound_by(statement: ast.stmt) -> set[str]:
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    names: set[str] = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            names |= {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}
    return names


def _imported_by(tree: ast.Module, package: str | None) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (parent := resolve_name("." * node.level + (node.module or ""), package))
            yield from (f"{parent}.{each.name}" for each in node.names)


def _file_of(module: str, root: Path) -> Path | None:
    path = root.joinpath(*module.split("."))
    return next(filter(Path.is_file, [path.with_name(f"{path.name}.py"), path / "__init__.py"]), None)


def _parsed(file: Path) -> ast.Module:
    return ast.parse(file.read_bytes())
