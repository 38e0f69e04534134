"""The peers of binet's two matrix passes: numpy_product.py TUMOR STROMA OUT.h5

Prints the seconds of OpenBLAS's SGEMM alone, and of its DGEMM stored as float32 through h5py.
Both work in bands on reused memory, which is faster than one large product.
"""

import sys
import time

import h5py
import numpy as np
import numpy.typing as npt
import pandas as pd

BAND = 1024


def profiles(path: str) -> npt.NDArray[np.float64]:
    values = pd.read_csv(path, sep="\t", index_col=0).to_numpy(np.float64)
    centred = values - values.mean(axis=1, keepdims=True)
    return np.ascontiguousarray(centred / np.linalg.norm(centred, axis=1, keepdims=True))


def time_product(
    x: npt.NDArray[np.floating], y: npt.NDArray[np.floating], out: h5py.Dataset | None
) -> float:
    band = np.ones((BAND, len(y)), x.dtype)
    start = time.perf_counter()
    for first in range(0, len(x), BAND):
        rows = x[first : first + BAND]
        product = np.matmul(rows, y.T, out=band[: len(rows)])
        if out is not None:
            out[first : first + BAND] = product.astype(np.float32)
    return time.perf_counter() - start


def main() -> None:
    x, y = profiles(sys.argv[1]), profiles(sys.argv[2])
    print(min(time_product(x.astype(np.float32), y.astype(np.float32), None) for _ in range(2)))
    with h5py.File(sys.argv[3], "w") as store:
        print(time_product(x, y, store.create_dataset("correlation", (len(x), len(y)), "f4")))


if __name__ == "__main__":
    main()
