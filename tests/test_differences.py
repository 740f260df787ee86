import re
from pathlib import Path

import moapy
from moapy.bridge.comparison import Comparison
from moapy.bridge.differences import differences
from moapy.bridge.verify import Verification
from moapy.cli.main import main
from moapy.options.registry import built_in


def test_each_difference_names_components_that_exist():
    kinds = {kind.__name__ for component in built_in() for kind in component.__mro__}
    assert {name for difference in differences() for name in difference.moves} - kinds == set()


def test_no_other_page_has_a_list():
    pages = (page for page in (Path(__file__).parents[1] / "docs").glob("*.md") if page.name != "differences.md")
    assert [page.name for page in pages if re.search(r"\| MOA \| moapy \|\n|[Qq]uirk", page.read_text("utf-8"))] == []


def test_only_own_data_is_suspected_of_weights_and_missing_values():
    def suspects(stream):
        task = moapy.parse(f"EvaluatePrequential -l functions.AdaGrad -s ({stream})")
        return " ".join(each.moa for each in differences() if each.may_explain(task))

    assert "missing input turns AdaGrad" in suspects("FilteredStream -s (ArffFileStream -f a.arff)")
    assert "missing input turns AdaGrad" not in suspects("SEAGenerator")


def test_verify_names_the_repairs_of_the_tasks_components(monkeypatch, capsys):
    monkeypatch.setattr("moapy.cli.running.Moa.find", lambda jar: moapy.bridge.jar.Moa("java", Path("moa.jar")))
    monkeypatch.setattr("moapy.cli.running.verify", lambda *_, **__: Verification(Comparison("different", ""), 0, 0))
    assert main(["verify", "EvaluateConceptDrift -s AbruptChangeGenerator"]) == 1
    said = " ".join(capsys.readouterr().out.split())
    assert "In MOA: The falls of AbruptChangeGenerator are not true changes" in said
    assert "FIMTDD" not in said
