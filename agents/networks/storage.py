"""Files of weights with JSON metadata and a checksum, written whole or not at all. Nothing is ever unpickled.

Weights come and go *packed*, as the bytes of a safetensors file, so that none of this needs PyTorch.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, deserialize

from meldzoo.common.errors import BadInput, within_memory
from meldzoo.common.files import write_together
from meldzoo.common.upgrade import upgrade
from meldzoo.common.validation import Settings, validated

KEY, CHECKSUM = "meldzoo", "sha256"
MOST_HEADER_BYTES = 10**8  # The limit of safetensors itself.
FLOATS = {"F16": "<f2", "F32": "<f4", "F64": "<f8"}

Metadata = TypeVar("Metadata", bound=Settings)


def write_packed(path: Path, packed: bytes, metadata: Settings) -> None:
    text, (fields, data) = metadata.model_dump_json(), _header_and_data(packed)
    write_together({path: [_header(fields | {"__metadata__": {KEY: text, CHECKSUM: digest_of(packed, text)}}), data]})


def joined(members: Sequence[bytes]) -> bytes:
    """Several networks' weights as one set, each name after its network's number."""
    numbered = ((number, deserialize(packed)) for number, packed in enumerate(members))
    return _packed({f"{number}/{name}": tensor for number, tensors in numbered for name, tensor in tensors})


def parted(packed: bytes, count: int) -> list[bytes]:
    """The reverse of `joined`."""
    tensors = [(*name.partition("/"), tensor) for name, tensor in deserialize(packed)]
    return [
        _packed({name: tensor for own, _, name, tensor in tensors if own == str(number)}) for number in range(count)
    ]


def _packed(tensors: Mapping[str, Any]) -> bytes:
    fields, end = {}, 0
    for name, tensor in sorted(tensors.items()):
        offsets = [end, end := end + len(tensor["data"])]
        fields[name] = {"dtype": tensor["dtype"], "shape": tensor["shape"], "data_offsets": offsets}
    return b"".join([_header(fields), *(tensors[name]["data"] for name in fields)])


def _header(fields: Mapping[str, Any]) -> bytes:
    """It is sorted, since the same bot must always give the same file."""
    text = json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text


def _header_and_data(packed: bytes) -> tuple[dict[str, Any], bytes]:
    end = 8 + int.from_bytes(packed[:8], "little")
    return json.loads(packed[8:end]), packed[end:]


def read_metadata(path: Path, model: type[Metadata]) -> Metadata:
    """Read the header alone, whose metadata is a `model`. The default of its `kind` says what is expected."""
    with _opened(path, model) as file:
        return _read_header(file, path, model)[1]


def read_packed(path: Path, model: type[Metadata]) -> tuple[bytes, Metadata]:
    """The whole file, and its metadata."""
    with _opened(path, model) as file:
        header, metadata = _read_header(file, path, model)
        file.seek(0)
        digest = digest_of(packed := file.read(), header[KEY])
    if header.get(CHECKSUM, digest) != digest:
        raise BadInput(f"{path} is damaged: it does not match its checksum")
    return packed, metadata


def digest_of(packed: bytes, metadata: str = "") -> str:
    """Of the metadata, and then of each tensor's name and bytes, in the order of the names."""
    digest = hashlib.sha256(metadata.encode())
    for name, tensor in sorted(deserialize(packed), key=lambda named: named[0]):
        digest.update(name.encode())
        digest.update(tensor["data"])
    return digest.hexdigest()


def float_arrays(packed: bytes) -> dict[str, NDArray[np.float32]]:
    """In float32, whatever kind of float they were saved in."""
    arrays = {}
    for name, tensor in deserialize(packed):
        if tensor["dtype"] == "BF16":  # NumPy lacks it. It is the upper half of a float32.
            numbers = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
        elif tensor["dtype"] in FLOATS:
            numbers = np.frombuffer(tensor["data"], FLOATS[tensor["dtype"]]).astype(np.float32)
        else:
            raise BadInput(f"the weight {name} is stored as {tensor['dtype']}, and not as floats")
        arrays[name] = numbers.reshape(tensor["shape"])
    return arrays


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
