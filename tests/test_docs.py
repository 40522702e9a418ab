"""Runs the examples of the README and the manual.

A `console` block runs in a shell, and must print what it shows; … stands for any text. A `pycon`
block is a doctest. A `python` block is a file for the page's commands, named in its first line. A
`rust` block is an excerpt of source that cargo compiles. `sh` is for installs and long runs.
"""

import doctest
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = sorted(ROOT.glob("crates/*/examples/*.rs"))


def blocks(page):
    fenced = re.finditer(r"^( *)```(\w*)\n(.*?)^\1```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [(found[2], re.sub(f"(?m)^{found[1]}", "", found[3])) for found in fenced]


def squeezed(text):
    return "".join(text.split())


def run_console(block, folder, assignments):
    for example in re.split(r"(?m)^\$ ", block)[1:]:
        command, _, shown = example.partition("\n")
        if re.fullmatch(r"\w+=\S+", command):
            assignments.append(command)
        shell = ["bash", "-o", "pipefail", "-c", "\n".join([*assignments, command])]
        done = subprocess.run(shell, cwd=folder, capture_output=True, text=True, check=False)
        assert done.returncode == int("invalid" in shown), (command, done.stderr)
        pattern = ".*".join(re.escape(part) for part in shown.strip().split("…"))
        if shown.strip() and not re.fullmatch(pattern, done.stdout.strip(), re.DOTALL):
            assert done.stdout.strip() == shown.strip(), command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_do_what_they_show(page, tmp_path, monkeypatch):
    for folder in ("samples", "hardware", "python"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    names, assignments = {"__name__": "page"}, []
    for language, block in blocks(page):
        if language == "console":
            run_console(block, tmp_path, assignments)
        elif language == "python":
            (tmp_path / re.match(r"# (\w+\.py)\n", block)[1]).write_text(block)
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(
                optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
            )
            failed, tried = runner.run(example, clear_globs=False)
            assert tried and not failed
            names = example.globs
        elif language == "rust":
            sources = (squeezed(path.read_text()) for path in ROOT.glob("crates/**/*.rs"))
            assert any(squeezed(block) in source for source in sources), block
        else:
            assert language in ("sh", "text", "toml")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_rust_examples_run(example):
    command = ["cargo", "run", "--quiet", "--locked", "--example", example.stem]
    assert subprocess.run(command, cwd=ROOT, check=False).returncode == 0


def test_the_docstrings_examples():
    import escalar

    failed, tried = doctest.testmod(escalar)
    assert tried and not failed
