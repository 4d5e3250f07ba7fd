"""How many wrong answers get a right cause from the student's check, and how long it takes.

    python -m benchmarks.diagnosis [SET ...] [--show]

Each answer is checked in a notebook whose earlier cells have run. Whether its cause fits its
`mistake` is looked up in diagnosis_data/verdicts.toml, which is model-labelled. A cause that is
not listed there counts as unjudged: read it with --show, and add a verdict.
The rules were written with the sets `practice` and `plain_practice` at hand, which have none.
"""

import argparse
import contextlib
import io
import linecache
import statistics
import sys
import tempfile
import time
import tomllib
from collections import Counter
from pathlib import Path

import matplotlib

from lofkit.author.checker import checker_data, checker_module
from lofkit.author.master import read_master
from lofkit.judge.suite import load_suite

ROOT, DATA = Path(__file__).parents[1], Path(__file__).with_name("diagnosis_data")
SETS = ("fresh", "blind", "plain_blind")


def run_cell(source, namespace):
    """As IPython does, keep the source where tracebacks can find it."""
    name = f"<cell {len(linecache.cache)}>"
    linecache.cache[name] = (0, None, source.splitlines(keepends=True), name)
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(source, name, "exec"), namespace)


@contextlib.contextmanager
def released(lab):
    """The lab's cells, with its lofcheck.py and data files in the working folder."""
    plain = DATA / "plain"
    solutions, suites = (plain, plain) if lab == "plain" else (ROOT, ROOT / "grader")
    master = read_master(solutions / "solutions" / f"{lab}.py")
    with tempfile.TemporaryDirectory() as name, contextlib.chdir(name):
        with load_suite(suites / "suites" / f"test_{lab}.py") as suite:
            files = {file: make() for file, make in suite.handouts.items()}
            files["lofcheck.json"] = checker_data(master, suite).encode()
        for file, content in {**files, "lofcheck.py": checker_module().encode()}.items():
            Path(name, file).write_bytes(content)
        sys.path.insert(0, name)
        try:
            yield [cell for cell in master.cells if cell.cell_type == "code"]
        finally:
            sys.path.remove(name)
            sys.modules.pop("lofcheck", None)


def check_all(lab, answers):
    """Add `feedback` and `seconds` to each of the lab's answers."""
    namespace, left = {"__name__": "__main__"}, list(answers)
    with released(lab) as cells:
        for cell in cells:
            step = cell.metadata.get("step")
            for answer in [each for each in left if each["step"] == step]:
                before = dict(namespace)
                run_cell(answer["code"], namespace)
                began = time.process_time()
                answer["feedback"] = sys.modules["lofcheck"].verdict(namespace[step])
                answer["seconds"] = time.process_time() - began
                namespace.clear()
                namespace.update(before)
                left.remove(answer)
            if left:
                run_cell(cell.source, namespace)


def verdict_on(number, cause, verdicts):
    return verdicts.get(str(number), {}).get(cause, "unjudged") if cause else "no cause"


def shares(causes, verdicts):
    counts = Counter(verdict_on(n, cause, verdicts) for n, cause in enumerate(causes, start=1))
    return ", ".join(f"{word} {n} ({n / len(causes):.1%})" for word, n in counts.most_common())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--show", action="store_true", help="print all but the right ones")
    options = parser.parse_args()
    matplotlib.use("agg")
    sets = {n: tomllib.loads((DATA / f"{n}.toml").read_text())["answer"] for n in options.sets}
    everything = [answer for answers in sets.values() for answer in answers]
    for lab in sorted({answer["lab"] for answer in everything}):
        check_all(lab, [answer for answer in everything if answer["lab"] == lab])
    stored = tomllib.loads((DATA / "verdicts.toml").read_text())
    for name, answers in sets.items():
        verdicts = stored.get(name, {})
        for number, answer in enumerate(answers, start=1):
            feedback = answer["feedback"]
            verdict = verdict_on(number, feedback.mistake, verdicts)
            if options.show and verdict != "right":
                print(f"--- {name} {number}: {verdict} {feedback.mistake}: {answer['mistake']}")
                print(f"{answer['code']}{feedback.text()}\n")
        crashes = sum(answer["crashes"] for answer in answers)
        times = sorted(answer["seconds"] * 1000 for answer in answers)
        print(f"{name}: {len(answers)} wrong answers, of which {crashes} crash")
        if first := stored["first_run"].get(name):
            print(f"  first run, untuned: {shares(first, verdicts)}")
        print(f"  now, tuned: {shares([each['feedback'].mistake for each in answers], verdicts)}")
        print(
            f"  processor time of a check: median {statistics.median(times):.0f} ms, "
            f"95% under {times[int(0.95 * len(times))]:.0f} ms, longest {times[-1]:.0f} ms"
        )


if __name__ == "__main__":
    main()
