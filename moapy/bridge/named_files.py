"""The files that the text of a task names, for MOA, which writes straight over whatever it is told to."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from moapy.core.files import STANDARD_OUTPUT, descriptor_named, draft_of, is_replaceable, whole_file
from moapy.options.kinds import path_of
from moapy.options.outline import Setting, outline, with_values
from moapy.tasks.file_checks import NamedFile, check_outputs

# By the names of MOA's classes: the options that name a file which is written anew, and one which grows as it runs.
_WHOLE = {
    "(Evaluate|Learn|Write|Measure|AL[MP]|FeatureImportanceConfig|Plot|Run).*": "O taskResultFile",
    "WriteStreamToARFFFile": "f arffFile",
}
_GROWING = {
    "Evaluate.*|ALPrequentialEvaluationTask": "d dumpFile",
    "Evaluate(Prequential|Model|.*SSL).*": "o outputPredictionFile",
    "EvaluateInterleavedTestThenTrainSSLDelayed": "h debugOutputUnlabeledClassInformation",
    "WriteMultipleStreamsToARFF": "a arffFile",
    "WriteConfigurationToJupyterNotebook": "j NotebookFile",
    "Plot": "r plotOutputFile",
    "(Ada)?HoeffdingOptionTree": "f dumpFile",
    "ClassifierWithFeatureImportance": "c debugFile",
    "CAND": "f votesDumpFileName F statsDumpFileName",
    "SLEADE": "o debugOutputFile c debugOutputDriftFile f debugOutputConfidencePredictionsFile",
}


class Drafts(NamedTuple):
    """`task` writes to drafts, whose real names are in `names`."""

    task: str
    names: dict[str, str]
    takes_standard_output: bool

    def with_real_names(self, text: str) -> str:
        for draft, name in self.names.items():
            text = text.replace(draft, name)
        return text


def check_files_in(text: str, jar: Path) -> None:
    """Whatever is no output, and is the name of a file, counts as an input."""
    outputs, inputs = [], [NamedFile(jar, role="MOA's jar")]
    for owner, setting in outline(text).walk():
        if _is_among(_WHOLE, owner, setting) or _is_among(_GROWING, owner, setting):
            outputs.append(NamedFile(path_of(setting.value), f"-{setting.option}"))
        else:
            names = {setting.value.removeprefix("file:"), *setting.value.split(",")} - {""}
            inputs += [
                NamedFile(path, f"-{setting.option}") for path in map(path_of, names) if os.access(path, os.F_OK)
            ]
    check_outputs(outputs, inputs)


@contextmanager
def drafting_outputs(text: str) -> Iterator[Drafts]:
    """What MOA writes anew takes the place of the old file only if the block ends without an error."""
    with ExitStack() as stack:
        values, names, takes_standard_output = {}, {}, False
        for owner, setting in outline(text).walk():
            path, whole = path_of(setting.value), _is_among(_WHOLE, owner, setting)
            if whole and is_replaceable(path):
                draft = stack.enter_context(draft_of(path))
            elif whole or _is_among(_GROWING, owner, setting):
                draft = path if descriptor_named(path) is None else stack.enter_context(_passed_on_to(path))
            else:
                continue
            takes_standard_output |= whole and descriptor_named(path) == STANDARD_OUTPUT
            if str(draft) != setting.value:
                values[setting.span], names[str(draft)] = str(draft), setting.value
        yield Drafts(with_values(text, values), names, takes_standard_output)


def _is_among(outputs: dict[str, str], owner: str, setting: Setting) -> bool:
    options = (option for pattern, words in outputs.items() if re.fullmatch(pattern, owner) for option in words.split())
    return bool(setting.value) and setting.option in options


@contextmanager
def _passed_on_to(path: Path) -> Iterator[Path]:
    """MOA's process does not share this one's descriptors, and would empty the file behind one."""
    with tempfile.TemporaryDirectory(prefix="moapy-") as folder:
        yield (draft := Path(folder, "output"))
        if draft.exists():
            with draft.open("rb") as written, whole_file(path) as file:
                shutil.copyfileobj(written, file)
