"""Where ProtoLab's files are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).resolve().parent
# app.py, pages/ and assets/ lie inside the package in a wheel, and beside it in a checkout.
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
ASSETS = SITE / "assets"


def home_folder() -> Path:
    """Saved work and caches."""
    return Path(os.environ.get("PROTOLAB_HOME") or user_data_path("protolab")).expanduser()


def data_folder() -> Path:
    """Named data sets."""
    return Path(os.environ.get("PROTOLAB_DATA") or user_data_path("protolab") / "data").expanduser()
