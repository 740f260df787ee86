import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.make_reference import PAGES as MADE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
# These need a cluster, a screen, a MOA or data of the reader's own, or have a test of their own.
NOT_HERE = re.compile(r"--scheduler|--engine moa|moapy (gui|verify|study)|SPEC|FOLDER|sales\.")


def succeeds(*words):
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr


@every_page
def test_examples_run_as_printed(page, monkeypatch):
    """A first line such as `# name.py` gives an example the name that later ones use."""
    monkeypatch.setenv("MOAPY_DATA", "data")
    shutil.copytree(ROOT / "arff_data", "arff_data")
    for kind, code in re.findall(r"```(python|toml|sh)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL):
        if kind == "sh":
            for line in code.splitlines():
                if line.startswith("moapy ") and not NOT_HERE.search(line):
                    succeeds("-m", *shlex.split(line, comments=True))
        else:
            name = named[1] if (named := re.match(r"# (\w+\.py)\n", code)) else "example"
            Path(name).write_text(code, encoding="utf-8")
            succeeds(*([name] if kind == "python" else ["-m", "moapy", "experiment", name]))


@every_page
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("path", MADE)
def test_what_is_made_from_the_declarations_is_up_to_date(path):
    assert (ROOT / path).read_text(encoding="utf-8") == MADE[path](), "run scripts/make_reference.py"
