"""Programs that Debian lacks, kept in the user's cache folder."""

import os
import shutil
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "lazulite"


def conda_package(name: str, major_version: int) -> Path:
    """Installs a package of conda-forge unless that is done, and returns its prefix."""
    prefix = CACHE / f"{name}-{major_version}"
    if not any(prefix.glob(f"conda-meta/{name}-*.json")):
        if not shutil.which("micromamba"):
            raise RuntimeError(f"Install {name} {major_version}, or micromamba to have it fetched.")
        print(f"Installing {name} {major_version} in {prefix}", flush=True)
        subprocess.run(["micromamba", "create", "--yes", "--quiet", "--prefix", prefix,
                        "--channel", "conda-forge", f"{name}={major_version}"], check=True)
    return prefix
