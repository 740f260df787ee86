from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from moapy.experiments.grid import Grid, value_at
from moapy.options.component import DECLARED, Component
from moapy.options.kinds import Choice, Flag, Float, Int, ListOf, Part, Text
from moapy.options.plugins import add_plugins
from moapy.options.registry import components
from moapy.tasks.task import Task, parse_task
from moapy_gui.editors import short_label
from moapy_gui.option_tree import RESET
from tests.gui.user import CONTROL
from tests.test_plugins import LAST


def places():
    """Return, for each kind of component, a task that holds one and the path to it."""
    found, waiting = {}, [(task(), ()) for task in components(Task)]
    for task, path in waiting:
        if type(part := value_at(task, path)) not in found:
            found[type(part)] = task, path
            for option in part.options:
                if isinstance(option, Part) and option.in_panel:
                    below = (*path, option.keyword)
                    waiting += [(task.with_value(below, kind()), below) for kind in components(option.role)]
    return found


def change(user, editor, option, old):
    """Enter another value by hand, and return it."""
    qtbot = user.qtbot
    if isinstance(option, Flag):
        qtbot.keyClick(editor, Qt.Key.Key_Space)
        return not old
    if isinstance(option, Choice | Part):
        if editor.count() == 1:
            return old
        key, step = (Qt.Key.Key_Up, -1) if editor.currentIndex() else (Qt.Key.Key_Down, 1)
        text = editor.itemText(editor.currentIndex() + step)
        qtbot.keyClick(editor, key)
        return (
            text if isinstance(option, Choice) else next(c for c in components(option.role) if short_label(c) == text)
        )
    if isinstance(option, Int | Float):
        step = 1 if isinstance(option, Int) else 1 / 1024
        text = str(new := old + step if old + step <= option.high else old - step)
    else:
        text = new = "d (1)/M \\y"
        if isinstance(option, ListOf):
            text, new = "2, 3", ("2", "3") if isinstance(option.item, Text) else (2, 3)
    editor.selectAll()
    qtbot.keyClicks(editor, text)
    qtbot.keyClick(editor, Qt.Key.Key_Return)
    return new


@pytest.mark.parametrize("kind", components(Component), ids=lambda kind: kind.short_name())
def test_each_option_of_each_panel_comes_back_through_the_bar(user, kind):
    task, path = places()[kind]
    for option in (option for option in kind.options if option.in_panel):
        user.editor.draft.set(Grid(task))
        own = (*path, option.keyword)
        new = change(user, user.editor.tree.editor(*own), option, value_at(task, own))
        edited, text = user.editor.draft.task, user.task
        assert (type(value_at(edited, own)) if isinstance(new, type) else value_at(edited, own)) == new
        user.editor.draft.set(Grid(task))
        user.paste(text)
        assert user.editor.draft.task == edited == parse_task(text)
    user.paste(str(task))
    assert user.editor.tree.editor(*path).currentText() == short_label(kind)


def test_an_error_is_marked_and_the_text_stays(user):
    user.paste(text := "EvaluatePrequential -d 🙂 -l A<b>Tree</b>")
    assert user.task == text
    assert user.editor.bar.extraSelections()[0].cursor.selectedText() == "A<b>Tree</b>"
    assert "'A<b>Tree</b>'" in user.editor.message.text()
    assert not user.editor.run_button.isEnabled()


@pytest.mark.parametrize("entered", ["many", "-5", "1,000"])
def test_a_bad_value_in_a_field_starts_no_run(user, entered):
    user.type_in(("learner", "grace_period"), entered)
    user.click(user.editor.run_button)
    assert entered in user.editor.message.text()
    assert not user.runs


def test_names_complete(user):
    user.paste("EvaluatePrequential -l ")
    user.qtbot.keyClicks(user.editor.bar, "hoeffdingt")
    user.qtbot.keyClick(user.editor.bar.completer.popup(), Qt.Key.Key_Return)
    assert (user.task, user.runs) == ("EvaluatePrequential -l trees.HoeffdingTree", [])


def test_find_reset_and_undo(user):
    user.paste("EvaluatePrequential -l (trees.HoeffdingTree -g 7)")
    tree = user.editor.tree
    user.qtbot.keyClicks(user.editor.find, "graceper")
    assert {path for path, row in tree.rows.items() if not row.isHidden()} == {
        (),
        ("learner",),
        ("learner", "grace_period"),
    }
    user.click(
        tree.viewport(), tree.visualRect(tree.indexFromItem(tree.rows["learner", "grace_period"], RESET)).center()
    )
    assert user.task == "EvaluatePrequential -l trees.HoeffdingTree"
    tree.setFocus()
    user.press(Qt.Key.Key_Z, CONTROL)
    assert user.task == "EvaluatePrequential -l (trees.HoeffdingTree -g 7)"


def test_each_tab_remembers_its_task(user):
    user.paste(task := "EvaluatePrequential -i 123")
    user.click_tab(user.window.tabs, "Regression")
    assert user.task.startswith("EvaluatePrequentialRegression")
    user.click_tab(user.window.tabs, "Classification")
    assert user.task == task


def test_a_plugin_has_its_panel_and_runs(user, monkeypatch):
    monkeypatch.setenv("MOAPY_PLUGINS", "")
    monkeypatch.setattr("moapy.options.component.DECLARED", declared := dict(DECLARED))
    monkeypatch.setattr("moapy.options.registry.DECLARED", declared)
    Path("last.py").write_text(LAST.replace("self.last = y", "self.last = y; print(y)"))
    add_plugins([Path("last.py")])
    user.paste("EvaluatePrequentialCV -i 5")
    user.paste("EvaluatePrequential -l Last -i 200")
    user.choose(user.editor.tree.editor("learner", "awake"), "false")
    run = user.run()
    user.wait_for_the_end()
    assert (run.record.task, run.record.state) == ("EvaluatePrequential -l (plugins.Last -a false) -i 200", "finished")
