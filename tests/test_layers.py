"""No two modules of a layer import each other, directly or through others."""

import graphlib
import re
from pathlib import Path

import pytest

CRATES = Path(__file__).parents[1] / "crates"


def expand(tree):
    """The paths of a `use` tree such as a::{b, c::{d, e}}."""
    innermost = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if not innermost:
        return [path.split("::") for path in tree.split(",") if path]
    paths = ",".join(innermost[1] + own for own in innermost[2].split(",") if own)
    return expand(tree[: innermost.start()] + paths + tree[innermost.end() :])


def paths_in(text):
    code = re.sub(r"//.*", "", text.split("#[cfg(test)]")[0])
    for visibility, tree in re.findall(r"(?m)^\s*(pub\S* )?use ([^;]+);", code):
        for path in expand(re.sub(r"\s+as \w+|\s", "", tree)):
            yield bool(visibility), path
    for path in re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"use [^;]+;", "", code)):
        yield False, path.split("::")


def imports(source):
    """Each module's imports, with a name that is exported again traced to its home."""
    texts = {}
    for file in source.rglob("*.rs"):
        parts = file.relative_to(source).with_suffix("").parts
        texts[parts[:-1] if parts[-1] in ("lib", "mod") else parts] = file.read_text()

    def home(module, path):
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in texts:
            return None
        for name in path:
            if name in ("crate", "super", "self"):
                module = {"crate": (), "super": module[:-1], "self": module}[name]
            elif (*module, name) in texts:
                module = (*module, name)
            else:
                again = (own for is_public, own in paths_in(texts[module]) if is_public)
                origin = next((own for own in again if own[-1] == name), None)
                return home(module, origin) if origin and len(origin) > 1 else module
        return module

    return {
        module: {home(module, path) for is_public, path in paths_in(text) if not is_public}
        - {None, module}
        for module, text in texts.items()
    }


@pytest.mark.parametrize("crate", ["escalar", "escalar-engine"])
@pytest.mark.parametrize("depth", [1, None], ids=["folders", "files"])
def test_imports_run_one_way(crate, depth):
    graph = {}
    for module, used in imports(CRATES / crate / "src").items():
        graph.setdefault(module[:depth], set()).update({own[:depth] for own in used})
    assert sum(map(len, graph.values())) > 20
    graphlib.TopologicalSorter({own: used - {own} for own, used in graph.items()}).prepare()


def test_a_cycle_through_the_root_is_seen(tmp_path):
    (tmp_path / "lib.rs").write_text("pub use a::A;\npub use b::B;")
    (tmp_path / "a.rs").write_text("use crate::{B, b::{self}};")
    (tmp_path / "b.rs").write_text("fn f() { crate::A::new() }")
    assert imports(tmp_path) == {(): set(), ("a",): {("b",)}, ("b",): {("a",)}}
