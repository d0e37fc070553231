"""Prints RepairAgent's runs from a checkout of sola-st/llm-agents-study, as one JSON object a line."""

import ast
import csv
import json
import re
import sys
from pathlib import Path

ACTION = re.compile(r"^Action at iteration (\d+): (.*)$", re.MULTILINE)
RESULT = re.compile(r"^Result at iteration (\d+): (.*?)\n; (?:Next action|Action at iteration ?\d+ ?): ", re.MULTILINE | re.DOTALL)
# The harness puts this before what a tool printed.
FRAME = re.compile(r"The result of executing that last command is:\s*(Command \S+ returned[^:]*: )?")


def steps_of(parsed: Path, name: str) -> list[dict[str, object]]:
    actions = dict(ACTION.findall((parsed / "actions_actions" / name).read_text()))
    steps: list[dict[str, object]] = []
    # The last action has no result on record.
    for number, result in RESULT.findall((parsed / "results_actions" / name).read_text()):
        action = ast.literal_eval(actions[number]) or {}
        output = FRAME.sub("", result, count=1)
        steps.append({"tool": action.get("name", ""), "input": action.get("args", {}), "output": output})
    return steps


def repetitions_of(study: Path, task: str) -> list[int] | None:
    """The steps, from 1, that the study's authors labelled as a repetition of the step before."""
    file = study / "repairagent_csv" / "action_action" / f"{task}.csv"
    if not file.exists():
        return None
    with file.open() as rows:
        labels = [row["label"] for row in csv.DictReader(rows)]
    return [step for step, label in enumerate(labels, start=2) if label == "Repetition"]


def main() -> None:
    study = Path(sys.argv[1])
    parsed = study / "trajectories" / "repairagent" / "parsed"
    for file in sorted((parsed / "actions_actions").iterdir()):
        # The study names only its unsolved runs by their experiment.
        task = re.sub(r"^experiment_\d+_", "", file.name)
        run = {
            "task": task,
            "source": "repairagent",
            "resolved": task == file.name,
            "steps": steps_of(parsed, file.name),
            "repetitions": repetitions_of(study, task),
        }
        print(json.dumps(run))


if __name__ == "__main__":
    main()
