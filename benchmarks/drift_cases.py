"""The generators, the streams made of them, the change detectors and the tasks that go with those."""

from benchmarks.cases import Case

DRIFTING_SEA = "ConceptDriftStream -s generators.SEAGenerator -d (generators.SEAGenerator -f 3) -p 1000000 -w 10000"
# Each has its rows, and the name of River's nearest generator.
GENERATORS = {
    "SEAGenerator": (8_000_000, "SEA"),
    "AgrawalGenerator": (4_000_000, "Agrawal"),
    "HyperplaneGenerator -t 0.001": (3_000_000, "TurningHyperplane"),
    "WaveformGenerator": (1_000_000, "Waveform"),
    "WaveformGeneratorDrift -n -d 10": (600_000, "NoisyWaveform"),
    "LEDGenerator": (1_000_000, "LED"),
    "LEDGeneratorDrift -d 4": (1_000_000, "LEDDrift"),
    "STAGGERGenerator": (8_000_000, "STAGGER"),
    "SineGenerator": (6_000_000, "Sine"),
    "MixedGenerator": (6_000_000, "Mixed"),
    "AssetNegotiationGenerator": (1_000_000, ""),
    "RandomRBFGeneratorDrift -s 0.0001": (2_000_000, "RandomRBFDrift"),
}
STREAMS = {
    DRIFTING_SEA: (6_000_000, "DriftingSEA"),
    "RecurrentConceptDriftStream -s generators.SEAGenerator -d (generators.SEAGenerator -f 3) -x 500000 -y 500000": (
        5_000_000,
        "",
    ),
    "ConceptDriftRealStream -s generators.SEAGenerator -d generators.HyperplaneGenerator -p 1000000": (2_000_000, ""),
    "ImbalancedStream -s generators.AgrawalGenerator": (1_000_000, ""),
    "FilteredStream -s generators.RandomRBFGenerator": (2_000_000, ""),
}
DETECTORS = {
    "ADWINChangeDetector": "ADWIN",
    "DDM": "DDM",
    "EDDM": "EDDM",
    "RDDM": "",
    "STEPD": "",
    "CusumDM": "",
    "PageHinkleyDM": "PageHinkley",
    "EWMAChartDM": "",
    "GeometricMovingAverageDM": "",
    "HDDM_A_Test": "HDDMA",
    "HDDM_W_Test": "HDDMW",
    "SEEDChangeDetector": "",
}
TASKS = {
    "EvaluatePrequentialCV": 600_000,
    "EvaluatePrequentialDelayed": 5_000_000,
    "EvaluatePrequentialDelayedCV": 600_000,
    "EvaluateInterleavedChunks": 5_000_000,
    "EvaluatePrequential -e AdwinClassificationPerformanceEvaluator": 1_000_000,
    "EvaluatePrequential -e WindowAUCImbalancedPerformanceEvaluator": 4_000_000,
}
_LENGTH = "-i {rows} -f 100000"


def on_stream(group, stream, rows, river):
    task = f"EvaluatePrequential -l bayes.NaiveBayes -s ({stream}) {_LENGTH}"
    name = stream.split()[0].removeprefix("generators.").replace("Generator", "")
    return Case(group, f"NaiveBayes, {name}", task, rows, river=river and f"NaiveBayes {river}")


def watching(detector, river):
    task = f"EvaluatePrequential -l (drift.SingleClassifierDrift -d {detector}) -s ({DRIFTING_SEA}) {_LENGTH}"
    return Case("detectors", f"{detector} on NaiveBayes", task, 4_000_000, river=river and f"{river} DriftingSEA")


def on_rates(generator):
    task = f"EvaluateConceptDrift -s ({generator}Generator -p 100000) {_LENGTH}"
    return Case("generators", f"DDM, {generator}", task, 20_000_000, river=f"rates {generator}")


def evaluating(task, rows):
    name = task.replace("EvaluatePrequential -e ", "").split()[0].removesuffix("PerformanceEvaluator")
    return Case("evaluation", name, f"{task} -s ({DRIFTING_SEA}) {_LENGTH}", rows, few=3000)


DRIFT_CASES = [
    *(on_stream("generators", f"generators.{name}", *size) for name, size in GENERATORS.items()),
    *map(on_rates, ("AbruptChange", "GradualChange", "NoChange")),
    *(on_stream("streams", stream, *size) for stream, size in STREAMS.items()),
    *(watching(*names) for names in DETECTORS.items()),
    *(evaluating(*size) for size in TASKS.items()),
]
