#!/usr/bin/env python3
"""Choose parameters' values on sets with true depth, and check each choice on a set that it has not seen.

    fit_constants.py CLI edges SET... --try edges.radius=0.5,0.8,1.2 --try edges.ramp=5,10,20

Every combination is scored by "relievo-cli evaluate". True depth is distance. The ratio is best at 1.
"""
import argparse
import itertools
import json
import math
import statistics
import subprocess
from pathlib import Path

Scores = dict[str, dict[str, float]]  # By set, then by settings.


def evaluate(cli: Path, folder: str, figure: str, every: int, settings: list[str]) -> dict[str, float]:
    variants = [f"--also={setting}" for setting in settings]
    command = [cli, "evaluate", "--depth-is=distance", "--json", f"--every={every}", *variants, "--", folder]
    rows = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return {setting: row[figure] for setting, row in zip(["as it is", *settings], rows)}


def choose(scores: Scores, figure: str) -> str:
    def merit(setting: str) -> float:
        return statistics.mean(-abs(math.log(row[setting])) if figure == "ratio" else row[setting] for row in scores.values())

    return max(next(iter(scores.values())), key=merit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cli", type=Path)
    parser.add_argument("figure", choices=("c", "edges", "skill", "ratio"))
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--try", dest="axes", action="append", required=True, metavar="STAGE.PARAMETER=VALUE,...")
    parser.add_argument("--every", type=int, default=1, help="use only every Nth picture")
    arguments = parser.parse_args()
    if len(arguments.sets) < 2:
        parser.error("one set is left out at a time, so give at least two")
    axes = [[f"{name}={value}" for value in values.split(",")] for name, values in (axis.split("=") for axis in arguments.axes)]
    settings = [" ".join(combination) for combination in itertools.product(*axes)]
    scores = {folder: evaluate(arguments.cli, folder, arguments.figure, arguments.every, settings) for folder in arguments.sets}

    for setting in ["as it is", *settings]:
        values = [row[setting] for row in scores.values()]
        print(" ".join(f"{value:6.3f}" for value in values), f"| {statistics.mean(values):6.3f}  {setting}")
    unseen = [row[choose({other: scores[other] for other in scores if other != folder}, arguments.figure)] for folder, row in scores.items()]
    print(" ".join(f"{value:6.3f}" for value in unseen), f"| {statistics.mean(unseen):6.3f}  chosen on the other sets")
    print("Best on all sets:", choose(scores, arguments.figure))


if __name__ == "__main__":
    main()
