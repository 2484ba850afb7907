"""Publish the extension's wheel with the site, for the tutorial to install."""

import subprocess
import sys
from pathlib import Path

BUILD = "import sys, flit_core.buildapi as flit; flit.build_wheel(sys.argv[1])"


def write_wheel(app, error):
    checkout = Path(app.confdir).parent
    if not error and app.builder.format == "html" and (checkout / "sphinxext").is_dir():
        subprocess.run([sys.executable, "-c", BUILD, app.outdir], cwd=checkout, check=True)


def setup(app):
    app.connect("build-finished", write_wheel)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
