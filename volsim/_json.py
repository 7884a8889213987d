"""JSON objects, and the version of the files that hold them."""

from typing import Any

Json = dict[str, Any]

FORMAT = 1  # of results and counterexamples
