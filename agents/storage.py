"""Files of tensors with JSON metadata, written whole or not at all. Nothing is ever unpickled."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from meldzoo.envs.checks import Settings, is_whole, validated
from meldzoo.envs.files import write_whole

KEY = "meldzoo"

Metadata = TypeVar("Metadata", bound=Settings)


def write_tensors(path: Path, tensors: Mapping[str, Tensor], metadata: Settings) -> None:
    """Each tensor is copied, since safetensors refuses tied weights."""
    portable = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}
    write_whole(path, safetensors.torch.save(portable, {KEY: metadata.model_dump_json()}))


def read_tensors(path: Path, model: type[Metadata]) -> tuple[dict[str, Tensor], Metadata]:
    """Read a file whose metadata is a `model`. The defaults of its `kind` and `format` say what is expected."""
    kind, newest = model.model_fields["kind"].default, model.model_fields["format"].default
    if not path.is_file():
        raise ValueError(f"there is no {kind} file at {path}")
    try:
        with safe_open(path, "pt") as file:
            fields: Any = json.loads((file.metadata() or {}).get(KEY, "null"))
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except (SafetensorError, json.JSONDecodeError, RecursionError):
        raise ValueError(f"{path} is cut short, damaged or not a {kind} file") from None
    if not isinstance(fields, dict) or fields.get("kind") != kind:
        raise ValueError(f"{path} is not a meldzoo {kind} file")
    if is_whole(version := fields.get("format")) and version > newest:
        raise ValueError(f"{path} has format {version}, and this meldzoo reads up to {newest}: upgrade meldzoo")
    if not all(tensor.float().isfinite().all() for tensor in tensors.values()):
        raise ValueError(f"{path} is damaged: it holds numbers that are not finite")
    try:
        return tensors, validated(model, fields, "field")
    except ValueError as fault:
        raise ValueError(f"{path} is damaged: {fault}") from None
