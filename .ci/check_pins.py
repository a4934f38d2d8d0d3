"""Check that constraints.txt resolves to wheels on each platform and Python that the README names.

Nothing is installed: uv's resolver reads the index's metadata, and works out what each of them would get.

python .ci/check_pins.py
"""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
MAKE_TEST = ("test", "lint")  # The extras that `make test` and `make lint` install. They include the trainer.
MAKE_PLAY = ()


class Platform(NamedTuple):
    """A kind of machine, and what must install on it."""

    name: str
    target: str
    extras: tuple[str, ...] = MAKE_TEST
    pythons: tuple[str, ...] = PYTHONS
    macos: str = ""


PLATFORMS = [
    Platform("Linux on x86", "x86_64-manylinux_2_28"),
    Platform("Linux on Arm", "aarch64-manylinux_2_28"),
    Platform("Windows on x86", "x86_64-pc-windows-msvc"),
    Platform("macOS 14 on Apple silicon", "aarch64-apple-darwin", macos="14.0"),
    # These have no torch that is new enough, and no ONNX Runtime for Python 3.14.
    Platform("macOS 13 on Apple silicon", "aarch64-apple-darwin", MAKE_PLAY, PYTHONS[:-1], macos="13.0"),
    Platform("macOS 13 on Intel", "x86_64-apple-darwin", MAKE_PLAY, PYTHONS[:-1], macos="13.0"),
]


def fault(platform: Platform, python: str) -> str | None:
    """Return the resolver's complaint about one platform and Python, or None if it has none."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--constraints", "constraints.txt"]
    command += ["--python-platform", platform.target, "--python-version", python, "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--no-python-downloads", "--system-certs", "--quiet"]
    for extra in platform.extras:
        command += ["--extra", extra]
    variables = {"MACOSX_DEPLOYMENT_TARGET": platform.macos} if platform.macos else {}
    done = subprocess.run(command, cwd=ROOT, env=os.environ | variables, capture_output=True, encoding="utf-8")
    return done.stderr if done.returncode else None


def main() -> int:
    """Print a line for each platform and Python, and return 1 if any does not resolve."""
    status = 0
    for platform in PLATFORMS:
        for python in platform.pythons:
            complaint = fault(platform, python)
            if complaint is None:
                print(f"{platform.name}, Python {python}: resolves")
            else:
                print(f"{platform.name}, Python {python}: FAILS\n{complaint}")
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
