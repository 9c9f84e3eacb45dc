"""The version of the model format."""

from rulelearn.errors import Origin, TaskError

VERSION = 2


def check_version(version: int, origin: Origin | None) -> None:
    if version > VERSION:
        message = f"this model is in format version {version}, and this rulelearn reads only up to version {VERSION}"
        raise TaskError(message, origin, "upgrade rulelearn, or learn the model again")
    if version < 1:
        raise TaskError(f"there is no version {version} of the model format", origin)
