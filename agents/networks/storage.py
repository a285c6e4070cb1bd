"""Files of tensors with JSON metadata and a checksum, written whole or not at all. Nothing is ever unpickled."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import safetensors.torch
import torch
from safetensors import SafetensorError
from torch import Tensor

from meldzoo.agents.networks.torch_state import threads
from meldzoo.common.errors import BadInput, within_memory
from meldzoo.common.files import write_together
from meldzoo.common.upgrade import upgrade
from meldzoo.common.validation import Settings, validated

KEY, CHECKSUM = "meldzoo", "sha256"
MOST_HEADER_BYTES = 10**8  # The limit of safetensors itself.

Metadata = TypeVar("Metadata", bound=Settings)


def portable(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """Each tensor is copied, since safetensors refuses tied weights."""
    return {name: tensor.detach().cpu().contiguous().clone() for name, tensor in tensors.items()}


def write_tensors(path: Path, tensors: Mapping[str, Tensor], metadata: Settings) -> None:
    copies, text = portable(tensors), metadata.model_dump_json()
    content = safetensors.torch.save(copies, {KEY: text, CHECKSUM: _checksum(copies, text)})
    # safetensors writes the metadata in a random order, and the same bot must always give the same file.
    end = 8 + int.from_bytes(content[:8], "little")
    header = json.dumps(json.loads(content[8:end]), sort_keys=True, separators=(",", ":")).encode()
    header += b" " * (-len(header) % 8)
    write_together({path: [len(header).to_bytes(8, "little"), header, content[end:]]})


def read_metadata(path: Path, model: type[Metadata]) -> Metadata:
    """Read the header alone, whose metadata is a `model`. The default of its `kind` says what is expected."""
    with _opened(path, model) as file:
        return _read_header(file, path, model)[1]


def read_tensors(path: Path, model: type[Metadata]) -> tuple[dict[str, Tensor], Metadata]:
    with _opened(path, model) as file, threads(1):
        header, metadata = _read_header(file, path, model)
        file.seek(0)
        tensors = safetensors.torch.load(file.read())
    if CHECKSUM in header and header[CHECKSUM] != _checksum(tensors, header[KEY]):
        raise BadInput(f"{path} is damaged: it does not match its checksum")
    return tensors, metadata


@contextmanager
def _opened(path: Path, model: type[Settings]) -> Iterator[BinaryIO]:
    """Not by `safe_open`, which opens the path twice, and so can mix two versions of a bot that is being trained."""
    kind = model.model_fields["kind"].default
    if not path.is_file():
        raise BadInput(f"there is no {kind} file at {path}")
    try:
        with within_memory(str(path), "it is too large"), path.open("rb") as file:
            yield file
    except (SafetensorError, json.JSONDecodeError, UnicodeDecodeError, RecursionError):
        raise BadInput(f"{path} is cut short, damaged or not a {kind} file") from None


def _read_header(file: BinaryIO, path: Path, model: type[Metadata]) -> tuple[dict[str, Any], Metadata]:
    """A safetensors file begins with the length of its header, and then that header in JSON."""
    kind = model.model_fields["kind"].default
    match json.loads(file.read(min(int.from_bytes(file.read(8), "little"), MOST_HEADER_BYTES))):
        case {"__metadata__": {"meldzoo": str(text)} as header}:
            fields = json.loads(text)
        case _:
            fields = None
    if not isinstance(fields, dict) or fields.get("kind") != kind:
        raise BadInput(f"{path} is not a meldzoo {kind} file")
    fields = upgrade(kind, fields, path)
    try:
        return dict(header), validated(model, fields, "field")
    except BadInput as fault:
        raise BadInput(f"{path} is damaged: {fault}") from None


def digest_of(weights: Mapping[str, Tensor]) -> str:
    """The same for the same weights, whatever file they are in."""
    return _checksum(weights, "")


def _checksum(tensors: Mapping[str, Tensor], metadata: str) -> str:
    """Of the metadata, and then of each tensor's name and bytes, in the order of the names."""
    digest = hashlib.sha256(metadata.encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].reshape(-1).view(torch.uint8).numpy().tobytes())
    return digest.hexdigest()
