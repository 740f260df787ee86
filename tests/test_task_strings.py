import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moapy.learners.bayes.naive_bayes import NaiveBayes
from moapy.learners.learner import Classifier
from moapy.options.component import Component
from moapy.options.errors import MoaOnlyError, TaskError
from moapy.options.kinds import Choice, Int, ListOf, Part
from moapy.options.parser import parse_value
from moapy.tasks.task import parse_task

CANONICAL = "EvaluatePrequential -l (trees.HoeffdingTree -g 50 -b) -s (ArffFileStream -f data.arff) -i -1"
ESCAPED = CANONICAL.replace("(", r"\(").replace(")", r"\)")
CONTINUED = CANONICAL.replace(" -s", " \\\n  -s")


@pytest.mark.parametrize(
    "pasted",
    [
        CANONICAL,
        f"  ({CANONICAL})\n",
        f'"{CANONICAL}"',
        f"{CANONICAL} > result.csv",
        f"{CANONICAL} -S -F 500",
        f'java -Xmx4g -cp "lib/*" -javaagent:sizeofag.jar moa.DoTask "{CANONICAL}" > out.csv 2>&1',
        f"me@box:~/moa$ nohup java -cp moa.jar moa.DoTask '{CANONICAL}' &",
        f'C:\\moa>java -cp moa.jar;weka.jar moa.DoTask ^\r\n "{CANONICAL}">>"out put.csv"',
        f'java -jar "/opt/my moa/moa.jar" "{CANONICAL}" | tee out.csv; rm -rf /',
        f"$ java -cp moa.jar moa.DoTask {ESCAPED} # the baseline",
        f'java -cp moa.jar moa.DoTask \\\n  "{CONTINUED}"',
        f'bash -c "java -cp moa.jar moa.DoTask \\"{CANONICAL}\\" > out.csv"',
        f'moapy run --engine moa "{CANONICAL}"',
        f"java -cp moa.jar moa.DoTask “{CANONICAL.replace('-', '–')}”",
        CANONICAL.replace(" ", "\u00a0"),
        CANONICAL.replace(" -", "\n\t-"),
        'java moa.DoTask "EvaluatePrequential -l (HoeffdingTree -b"\\\n'
        '"-g 50) -s (ArffFileStream -f "data.arff")" -i -1',
        "moa.tasks.EvaluatePrequential -instanceLimit -1 -stream (moa.streams.ArffFileStream -arffFile 'data.arff')"
        " -learner 'moa.classifiers.trees.HoeffdingTree -binarySplits -gracePeriod 50 -l 2'",
        "EvaluatePrequential -i 5 -l NoChange -i -1 -l(HoeffdingTree -g 5e1 -b )-s (ArffFileStream -f ( data.arff ))",
    ],
)
def test_every_spelling_gives_one_canonical_string(pasted):
    assert str(parse_task(pasted)) == CANONICAL


@pytest.mark.parametrize(
    ("written", "path"),
    [
        (r"C:\data\new\test.arff", r"C:\data\new\test.arff"),
        (r"C:\data\(old)\a.arff", r"C:\data\(old)\a.arff"),
        (r"(C:\Program Files (x86)\a.arff)", r"C:\Program Files (x86)\a.arff"),
        ('"/my data/a :).arff"', "/my data/a :).arff"),
        ("/my data/a - copy (2).arff", "/my data/a - copy (2).arff"),
        ("(/Users/Ann's files/a.arff)", "/Users/Ann's files/a.arff"),
        ("/Users/Ann’s/2019–2020.arff", "/Users/Ann’s/2019–2020.arff"),
        ("$(reboot).arff", "$(reboot).arff"),
    ],
)
@pytest.mark.parametrize("frame", ["{}", "java -cp moa.jar moa.DoTask {} > out.csv"])
def test_paths(written, path, frame):
    stream = parse_task(frame.format(f"EvaluatePrequential -s (ArffFileStream -f {written} -c 2)")).stream
    assert (stream.file, stream.class_index) == (path, 2)


def test_flags_cluster():
    task = parse_task("EvaluatePrequential -e (BasicClassificationPerformanceEvaluator -fo)")
    assert str(task.evaluator) == "BasicClassificationPerformanceEvaluator -o -f"


def test_lists():
    learners = ListOf(Part("learners", "l", Classifier, NaiveBayes(), ""), ())
    value = parse_value("HoeffdingTree -l MC, NoChange,OzaBag -l (HoeffdingTree -b)", learners)
    assert (
        learners.format(value) == "trees.HoeffdingTree -l MC,functions.NoChange,meta.OzaBag -l (trees.HoeffdingTree -b)"
    )
    assert parse_value("1, 2,3", ListOf(Int("sizes", "s", 0, ""), ())) == (1, 2, 3)


def test_a_choice_with_spaces_and_parentheses():
    class Forest(Component):
        mode = Choice("mode", "o", "sqrt(M)+1", ("sqrt(M)+1", "Percentage (M * (m / 100))"), "")

    assert str(Forest(mode=parse_value("Percentage  (M * (m / 100))", Forest.mode))).endswith(
        "-o (Percentage (M * (m / 100)))"
    )


@pytest.mark.parametrize(
    ("given_options", "canonical"),
    [
        ("-w 50", "-e (WindowClassificationPerformanceEvaluator -w 50)"),
        ("-a 0.5 -e EWMAClassificationPerformanceEvaluator", "-e (EWMAClassificationPerformanceEvaluator -a 0.5)"),
        (
            "-a 0.01 -e FadingFactorClassificationPerformanceEvaluator",
            "-e FadingFactorClassificationPerformanceEvaluator",
        ),
        ("-w 50 -e BasicClassificationPerformanceEvaluator", "-e BasicClassificationPerformanceEvaluator -w 50"),
    ],
)
def test_width_and_alpha_move_into_an_evaluator_that_has_them(given_options, canonical):
    assert str(parse_task(f"EvaluatePrequential {given_options}")) == f"EvaluatePrequential {canonical}"


@pytest.mark.parametrize(
    ("text", "word", "cause"),
    [
        ("EvaluatePrequential -l trees.HoefdingTree", "trees.HoefdingTree", "Did you mean trees.HoeffdingTree?"),
        ('java moa.DoTask \\\n "evaluateprequential -i 5"', "evaluateprequential", "Did you mean EvaluatePrequential?"),
        ("EvaluatePrequential -l (HoeffdingTree -grace 5)", "-grace", "Did you mean -g (gracePeriod)?"),
        ("EvaluatePrequential -l HoeffdingTree -g 5", "-g", "goes in parentheses"),
        ("EvaluatePrequential -l (HoeffdingTree -c 2)", "2", "a number from 0 to 1"),
        ("EvaluatePrequential -l (HoeffdingTree -c nan)", "nan", "a number from 0 to 1"),
        ("EvaluatePrequential -l (HoeffdingTree -l Bayes)", "Bayes", "one of MC, NB, NBAdaptive"),
        ("EvaluatePrequential -i 1.5", "1.5", "whole number"),
        ("EvaluatePrequential -i 9999999999", "9999999999", "limit"),
        ("EvaluatePrequential -f 0", "0", "1 or more"),
        ("EvaluatePrequential -i", "-i", "needs a value"),
        ("EvaluatePrequential -d -i 5", "-d", "needs a value"),
        ("EvaluatePrequential -l ArffFileStream", "ArffFileStream", "is a stream, and a classifier belongs here"),
        ("EvaluatePrequential -l (HoeffdingTree -g 5", "(", "never closed"),
        ("EvaluatePrequential -l HoeffdingTree) -i 5", ")", "closes nothing"),
        ("EvaluatePrequential -i 5 6", "6", "expected an option"),
        ("java moa.DoTask A > a\njava moa.DoTask B", "moa.DoTask", "one task at a time"),
    ],
)
def test_an_error_points_at_its_word(text, word, cause):
    with pytest.raises(TaskError) as caught:
        parse_task(text)
    assert cause in str(caught.value)
    assert text[slice(*caught.value.span)] == word
    line, carets = caught.value.pointer().splitlines()
    assert line[carets.index("^") : len(carets)] == word


def test_a_class_that_only_moa_has_says_how_to_run_it():
    with pytest.raises(MoaOnlyError, match=r"MOA has meta\.WEKAClassifier.*--engine moa"):
        parse_task("EvaluatePrequential -l (meta.WEKAClassifier -l weka.classifiers.trees.J48)")


@pytest.mark.parametrize("text", ["", "(" * 5000, "EvaluatePrequential" + " -l (OzaBag" * 60 + ")" * 60, "x" * 200_000])
def test_empty_deep_and_long_text_is_refused(text):
    with pytest.raises(TaskError):
        parse_task(text)


PIECES = [*"()\"'\\ \n-–>;,", " -l ", " -s ", " -f ", " -w ", "1", "OzaBag", "ArffFileStream", "moa.DoTask ", "é"]


@settings(max_examples=1000)
@given(
    st.sampled_from(["", "EvaluatePrequential "]), st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join)
)
def test_any_text_gives_a_task_or_a_clean_error(start, rest):
    try:
        task = parse_task(start + rest)
    except TaskError as error:
        assert error.pointer().count("\n") <= 1
    else:
        assert type(task).__name__ in start + rest
