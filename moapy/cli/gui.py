"""The command that starts the desktop app."""

from argparse import Namespace

from moapy.cli.qt_check import require_qt


def gui_command(text: str, options: Namespace) -> int:
    require_qt()
    from moapy_gui.app import launch

    return launch(text)
