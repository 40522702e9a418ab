import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import tomllib

ROOT = Path(__file__).parents[2]


def would_install(*command):
    offline = ["--dry-run", "--no-index", "--no-build-isolation", "--quiet", "--report", "-"]
    report = json.loads(subprocess.check_output([sys.executable, "-m", *command, *offline]))
    return [one["metadata"]["name"] for one in report["install"]]


def test_the_manuals_line_installs_from_git_with_dask():
    row = re.search(r"(?m)^\| With Dask .* `(pip .*)` \|$", (ROOT / "docs/install.md").read_text())
    words = [word.replace("$REPO", ROOT.as_uri()) for word in shlex.split(row[1])]
    assert set(would_install(*words)) <= {"escalar"}
    # pip passes over a repository whose version is installed already.
    assert would_install(*words[:3], "--force-reinstall", "--no-deps") == ["escalar"]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(project["optional-dependencies"]["dask"]) <= set(words)
