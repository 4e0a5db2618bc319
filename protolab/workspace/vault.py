"""Embeddings that outlast the server. Each goes when its picture does."""

from importlib.metadata import version

import numpy as np
from numpy.typing import NDArray

from protolab.workspace.database import Database

RELEASE = version("protolab")  # another release may prepare pictures differently


class Vault:
    def __init__(self, database: Database) -> None:
        self._database = database

    def read(self, encoder: str, content: str) -> NDArray[np.float32] | None:
        query = "SELECT vector FROM embeddings WHERE content = ? AND encoder = ? AND release = ?"
        saved = self._database.value(query, content, encoder, RELEASE)
        return None if saved is None else np.frombuffer(saved, "<f4")

    def write(self, encoder: str, content: str, vector: NDArray[np.float32]) -> None:
        self._database.run(
            "REPLACE INTO embeddings SELECT key, ?, ?, ? FROM contents WHERE key = ?",
            *(encoder, RELEASE, vector.astype("<f4").tobytes(), content),
        )
