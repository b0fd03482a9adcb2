"""Reading and writing whole files, with failures put into words."""

import os
import uuid
from pathlib import Path

from engine.errors import InputError

MAX_FILE_BYTES = 256 * 2**20


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > limit:
        raise InputError(f"{path.name} is larger than the limit of {limit // 2**20} MB.")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path.name} is not UTF-8 text; save it as UTF-8.") from error


def write_bytes(path: Path, data: bytes) -> None:
    """Replace `path` with all of `data`, or leave it as it was."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        file = draft.open("xb")
        try:
            with file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror}.") from error
