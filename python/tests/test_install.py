import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import tomllib

ROOT = Path(__file__).parents[2]


def test_the_manuals_line_installs_from_git_with_dask():
    row = re.search(r"(?m)^\| With Dask .* `(pip .*)` \|$", (ROOT / "docs/install.md").read_text())
    words = [word.replace("$REPO", ROOT.as_uri()) for word in shlex.split(row[1])]
    offline = ["--dry-run", "--no-index", "--no-build-isolation", "--quiet", "--report", "-"]
    report = json.loads(subprocess.check_output([sys.executable, "-m", *words, *offline]))
    assert [one["metadata"]["name"] for one in report["install"]] == ["escalar"]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(project["optional-dependencies"]["dask"]) <= set(words)
