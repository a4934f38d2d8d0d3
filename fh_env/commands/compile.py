"""`fh compile`: every kernel, ahead of its first use.

Each package offers a function that runs its kernels, through the `fh_env.warm_ups` entry points.
"""

from importlib.metadata import entry_points

from fh_env.errors import FhError
from fh_env.support.progress import progress_bar


def compile_kernels() -> None:
    """Compile every kernel now, so that nothing waits for one later: for an image, or before a cluster's job."""
    from fh_env.core.native.cache import cache_folder, is_writable

    if not is_writable():
        raise FhError(f"kernels cannot be kept in {cache_folder()}: set FH_CACHE_DIR to a writable folder")
    warm_ups = entry_points(group="fh_env.warm_ups")
    with progress_bar("Compiling", len(warm_ups)) as advance:
        for done, warm_up in enumerate(warm_ups):
            advance(done, f"Compiling the {warm_up.name}")
            warm_up.load()()
    print(f"The kernels for this processor are in {cache_folder()}")
