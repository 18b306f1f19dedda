#!/usr/bin/env python3
"""Times compiled models beside ONNX Runtime and OpenVINO, where those are installed.

Each FOLDER is searched for model.onnx files that have a test_data_set_0 beside them. The programs take turns,
each in a process of its own, and the best median of the rounds counts.
"""

import argparse
import importlib
import importlib.util
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DATA = "test_data_set_0"
PEERS = ("onnxruntime", "openvino")
WARM_UP_RUNS = 3
SAMPLE_SECONDS = 0.1


@dataclass
class Outcome:
    report: dict[str, Any]
    peak_mb: float


def read_inputs(case: Path) -> dict[str, Any]:
    onnx = importlib.import_module("onnx")
    tensors = [onnx.load_tensor(path) for path in sorted((case / DATA).glob("input_*.pb"))]
    return {tensor.name: onnx.numpy_helper.to_array(tensor).copy() for tensor in tensors}


def load_peer(peer: str, case: Path, threads: int) -> Callable[[], object]:
    module = importlib.import_module(peer)
    inputs = read_inputs(case)
    if peer == "openvino":
        settings = {"INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": "f32"}
        request = module.Core().compile_model(case / "model.onnx", "CPU", settings).create_infer_request()
        return lambda: request.infer(inputs)
    options = module.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    session = module.InferenceSession(case / "model.onnx", options)
    return lambda: session.run(None, inputs)


def time_peer(peer: str, case: Path, threads: int, runs: int) -> None:
    run = load_peer(peer, case, threads)
    times = []
    for _ in range(WARM_UP_RUNS + runs):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    print(json.dumps({"plain_ms": statistics.median(times[WARM_UP_RUNS:]) * 1e3}))


def peak_kb(pid: int) -> dict[int, int]:
    """The highest resident size so far of a process and of each of its children."""
    try:
        children = [
            int(child)
            for task in Path(f"/proc/{pid}/task").glob("*/children")
            for child in task.read_text().split()
        ]
        found = {
            each: re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{each}/status").read_text())
            for each in (pid, *children)
        }
    except OSError:
        return {}
    return {each: int(match[1]) for each, match in found.items() if match}


def measure(command: list[str]) -> Outcome | None:
    peaks: dict[int, int] = {}
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peaks |= peak_kb(process.pid)
            time.sleep(SAMPLE_SECONDS)
        output.seek(0)
        return Outcome(json.load(output), sum(peaks.values()) / 1024) if process.returncode == 0 else None


def best(outcomes: list[Outcome | None], key: str = "plain_ms") -> float:
    return min((float(outcome.report[key]) for outcome in outcomes if outcome), default=float("nan"))


def peak(outcomes: list[Outcome | None]) -> float:
    return max((outcome.peak_mb for outcome in outcomes if outcome), default=float("nan"))


def compare(case: Path, peers: list[str], args: argparse.Namespace) -> float:
    """Prints the model's row, and returns its ratio to ONNX Runtime."""
    counts = ["--threads", str(args.threads), "--runs", str(args.runs)]
    ours = [args.cli, "profile", str(case / "model.onnx"), "--data", str(case / DATA), "--json", *counts]
    cold = measure([*ours, "--no-cache"])
    outcomes: dict[str, list[Outcome | None]] = {name: [] for name in ("ours", *PEERS)}
    for _ in range(args.rounds):
        outcomes["ours"].append(measure(ours))
        for peer in peers:
            outcomes[peer].append(measure([sys.executable, __file__, str(case), "--peer", peer, *counts]))

    ms = {name: best(each) for name, each in outcomes.items()}
    ratio = ms["ours"] / ms["onnxruntime"]
    cells = [f"{ms[name]:.2f}" for name in outcomes] + [f"{ratio:.2f}"]
    cells += [f"{best(each, 'compile_ms') / 1e3:.2f}" for each in ([cold], outcomes["ours"])]
    cells += [f"{peak(outcomes[name]):.0f}" for name in ("ours", "onnxruntime")]
    print(f"| {case.name} | " + " | ".join(cells).replace("nan", "–") + " |", flush=True)
    return ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--cli", default=str(Path(__file__).parents[2] / "build/app/passlens-cli"))
    parser.add_argument("--only", default="", help="a regular expression on the models' folder names")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=12)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--without", action="append", default=[], choices=PEERS, help="leave out a peer")
    parser.add_argument("--peer", choices=PEERS, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.peer:
        time_peer(args.peer, args.folders[0], args.threads, args.runs)
        return

    found = [model.parent for folder in args.folders for model in sorted(folder.rglob("model.onnx"))]
    cases = [case for case in found if (case / DATA).is_dir() and re.search(args.only, case.name)]
    if not cases:
        parser.error(f"no model.onnx with a {DATA} beside it was found")
    peers = [peer for peer in PEERS if peer not in args.without and importlib.util.find_spec(peer)]

    print("| Model | ms | ORT ms | OpenVINO ms | ÷ ORT | Cold s | Cached s | Peak MB | ORT peak MB |")
    print("|---|" + "--:|" * 8)
    ratios = [ratio for case in cases if (ratio := compare(case, peers, args)) > 0]
    if ratios:
        mean = statistics.geometric_mean(ratios)
        print(
            f"\n{mean:.2f} times ONNX Runtime's time (geometric mean of {len(ratios)}); worst {max(ratios):.2f}"
        )


if __name__ == "__main__":
    main()
