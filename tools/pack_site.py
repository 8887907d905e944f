"""Put the installable package, and the source of the whole book, into the built site."""

import os
import shutil
from pathlib import Path

from hatchling.build import build_sdist, build_wheel

if __name__ == "__main__":
    folder = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"], "get")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    build_wheel(str(folder))
    build_sdist(str(folder))
