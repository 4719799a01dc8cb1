"""Files of numbers: depth and normal maps in their usual containers, and tables in text."""

import io
import math
from functools import lru_cache
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from converters.io.folder import Folder
from converters.io.parsing import parsing
from converters.io.pictures import read_pixels
from corpus.errors import Unreadable
from corpus.items.geometry import Floats

ARRAY_SUFFIXES = (".png", ".npy", ".pfm", ".exr", ".hdf5", ".h5", ".tif", ".tiff", ".pgm")
MAX_VALUES = 400_000_000
"""The most numbers in one array: three channels of over 130 megapixels."""


def read_array(folder: Folder, path: str, name: str = "") -> NDArray[Any]:
    """An array as stored, top row first. `name` picks an HDF5 dataset or EXR channels, as "RGB"."""
    suffix = path.rpartition(".")[2].lower()
    if suffix not in ("npy", "exr", "hdf5", "h5"):
        return read_pixels(folder, path)
    content = folder.read(path)
    with parsing(folder, path):
        if suffix == "npy":
            return _npy(content)
        return _exr(content, name) if suffix == "exr" else _hdf5(content, name)


def read_depth(
    folder: Folder, path: str, scale: float, invalid: float | None = None, name: str = ""
) -> Floats:
    """A depth map: the stored values times `scale`, with holes where they equal `invalid`."""
    values = read_array(folder, path, name)
    if values.dtype.itemsize == 1:
        cure = "is an 8-bit preview; point `depth` at the 16-bit or floating-point files"
        raise Unreadable("depth_is_preview", f"{folder.link(path)} {cure}")
    if values.ndim == 3 and 1 in (len(values), values.shape[2]):
        values = values[0] if len(values) == 1 else values[..., 0]
    if values.ndim != 2 or not values.size:
        problem = f"depth has one channel, but its shape is {values.shape}"
        raise Unreadable("label_broken", f"{folder.link(path)}: {problem}")
    return as_depth(values, scale, invalid)


def as_depth(values: NDArray[Any], scale: float, invalid: float | None) -> Floats:
    """Stored values as a depth map, as `read_depth` gives it."""
    if scale == 1 and invalid is None and values.dtype.kind == "f":
        return np.ascontiguousarray(values, np.float32)
    depth: Floats = np.multiply(values, scale, dtype=np.float32, order="C")
    if values.dtype == np.uint16 and values.max() == 65535:  # Too far to store, not a measure.
        depth[values == 65535] = np.inf
    if invalid is not None:
        depth[values == invalid] = 0
    return depth


def masked(values: Floats, folder: Folder, path: str) -> Floats:
    """A map with zeros wherever the mask in a file is 0."""
    from corpus.codec.normals import only_where  # Most readers do without OpenCV.

    valid = read_array(folder, path) > 0
    if valid.shape != values.shape[:2]:
        problem = f"a mask of shape {valid.shape} for labels of shape {values.shape}"
        raise Unreadable("size_mismatch", f"{folder.link(path)}: {problem}")
    return only_where(valid, values)


def unit_normals(vectors: NDArray[Any], to_opencv: NDArray[Any]) -> Floats:
    """Vectors times a 3 x 3 matrix, at length 1; zero where they are short or not finite."""
    from corpus.codec.normals import transformed  # Most readers do without OpenCV.

    if vectors.ndim != 3 or vectors.shape[2] < 3 or not vectors.size:
        raise Unreadable("label_broken", f"normals have three channels, not {vectors.shape}")
    with np.errstate(over="ignore"):
        floats = np.ascontiguousarray(vectors[..., :3], np.float32)
    return transformed(floats, to_opencv.astype(np.float32))


def _refuse_unless_numbers(shape: tuple[int, ...], kind: np.dtype[Any]) -> None:
    if kind.kind not in "fiu":
        raise ValueError(f"it holds {kind} values; only numbers are read, never pickled objects")
    if math.prod(shape) > MAX_VALUES:
        raise ValueError(f"it holds over {MAX_VALUES:,} values")


@lru_cache(16)
def _npy_header(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    file, layout = io.BytesIO(header), np.lib.format
    old = layout.read_magic(file) == (1, 0)
    try:
        return layout.read_array_header_1_0(file) if old else layout.read_array_header_2_0(file)
    except (SyntaxError, TypeError, TokenError) as error:
        raise ValueError("its header is broken") from error


def _npy(content: bytes) -> NDArray[Any]:
    """The array in an NPY file, without a copy, which would cost as much as encoding the depth."""
    field = 2 if content[6:7] == b"\1" else 4
    start = 8 + field + int.from_bytes(content[8 : 8 + field], "little")
    shape, by_columns, kind = _npy_header(content[: min(start, 1 << 16)])
    _refuse_unless_numbers(shape, kind)
    values = np.frombuffer(content, kind, math.prod(shape), start)
    return values.reshape(shape, order="F" if by_columns else "C")


def hdf5_array(group: Any, name: str) -> NDArray[Any]:
    """An array of numbers that lies in the open HDF5 file itself. Raises ValueError or KeyError."""
    import h5py

    dataset = group[name]
    if not isinstance(dataset, h5py.Dataset) or dataset.external or dataset.is_virtual:
        raise ValueError(f"'{name}' is not an array within the file")
    _refuse_unless_numbers(dataset.shape, dataset.dtype)
    return np.asarray(dataset)


def _hdf5(content: bytes, name: str) -> NDArray[Any]:
    import h5py

    try:
        with h5py.File(io.BytesIO(content)) as file:
            names = [name] if name else list(file)
            if len(names) != 1 or not isinstance(file.get(names[0], getlink=True), h5py.HardLink):
                raise ValueError(f"name one of its datasets: {', '.join(file)}")
            return hdf5_array(file, names[0])
    except (OSError, RuntimeError, KeyError) as error:  # The bytes are broken, not the storage.
        raise ValueError(str(error)) from error


def _exr(content: bytes, name: str) -> NDArray[Any]:
    import OpenEXR

    try:
        low, high = OpenEXR.File(io.BytesIO(content), header_only=True).header()["dataWindow"]
        _refuse_unless_numbers(tuple((high.astype(int) - low + 1).tolist()), np.dtype("f"))
        channels = OpenEXR.File(io.BytesIO(content), separate_channels=True).channels()
    except (OSError, RuntimeError, IndexError) as error:
        raise ValueError(f"not a whole EXR file: {error}") from error
    planes: dict[str, NDArray[Any]] = {key: channel.pixels for key, channel in channels.items()}
    if name in planes:
        return planes[name]
    if name and set(name) <= planes.keys():
        return np.dstack([planes[letter] for letter in name])
    first, *others = [plane for key, plane in planes.items() if key != "A"] or planes.values()
    if name or not all(np.array_equal(first, other, equal_nan=True) for other in others):
        raise ValueError(f"name one of its channels: {', '.join(planes)}")
    return first
