"""What a test does when this machine lacks something."""

import os

import pytest


def missing(reason):
    """Skip and say why. In CI nothing may be missing, so fail there."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)
