"""Running numbered tasks on a Slurm cluster until each has succeeded."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

ATTEMPTS = 3
# In seconds. A look at the queue comes after a tenth of the wait so far, within these bounds.
PAUSES = (5, 120)
LONGEST_OUTAGE = 1800
# Slurm keeps a job pending for these reasons until a person steps in.
HOPELESS = re.compile(
    r"Partition(Config|NodeLimit|TimeLimit)|BadConstraints|Invalid(Account|QOS)|NotAllowed|PerJob|NeverSatisfied"
)


def slurm(*command: str, script: str = "", folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    # These variables would hide jobs from a listing.
    plain = {name: value for name, value in os.environ.items() if not name.startswith(("SQUEUE_", "SCANCEL_"))}
    return subprocess.run(command, input=script, cwd=folder, env=plain, capture_output=True, text=True, check=False)


class Cluster:
    def __init__(self, name: str, flags: list[str]) -> None:
        self.name = name
        self.flags = flags

    def refusal(self, cores: int) -> str | None:
        """Why a job of so many cores could never start."""
        trial = slurm("sbatch", *self.flags, "--test-only", f"--cpus-per-task={cores}", "--wrap=true")
        return " ".join(trial.stderr.split()) if trial.returncode else None

    def wait(self) -> None:
        """Until there is no job of this name. Those of a driver that was killed go on, and their work counts."""
        started = answered = time.monotonic()
        told: set[str] = set()
        while True:
            listing = slurm("squeue", "--me", "--all", "--noheader", f"--name={self.name}", "--format=%r")
            reasons, now = set(listing.stdout.splitlines()), time.monotonic()
            if listing.returncode:
                news = {f"squeue failed, and is tried again: {' '.join(listing.stderr.split())}"}
                if now - answered > LONGEST_OUTAGE:
                    sys.exit(f"error: squeue has failed for {LONGEST_OUTAGE // 60} minutes")
            elif not reasons:
                return
            elif hopeless := next(filter(HOPELESS.search, reasons), None):
                slurm("scancel", "--me", f"--name={self.name}", "--state=PENDING")
                sys.exit(f"error: a job can never start, and was cancelled: {hopeless}")
            else:
                answered = now
                is_stuck = "None" not in reasons and now - started > 60
                news = {f"no job has started yet: {reason}" for reason in reasons if is_stuck}
            for line in news - told:
                print(f"note: {line}", file=sys.stderr)
            told |= news
            time.sleep(min(max((now - started) / 10, PAUSES[0]), PAUSES[1]))

    def finish(self, folder: Path, stage: str, script: str, tasks: int, cores: int) -> None:
        """Runs tasks until each has succeeded. A task can be run again at any point, and $task is its number."""
        limit = re.search(r"MaxArraySize\s*=\s*([1-9]\d*)", slurm("scontrol", "show", "config").stdout)
        most = int(limit[1]) if limit else 1000
        for attempt in range(ATTEMPTS + 1):
            left = [str(task) for task in range(tasks) if not (folder / f"{stage}-{task}.done").exists()]
            if not left:
                return
            if attempt == ATTEMPTS:
                sys.exit(f"error: a job failed {ATTEMPTS} times: see {folder / f'{stage}-{left[0]}.log'}")
            for start in range(0, len(left), most):
                self.submit(folder, stage, script, left[start : start + most], cores)
            self.wait()

    def submit(self, folder: Path, stage: str, script: str, tasks: list[str], cores: int) -> None:
        """An array's indices are limited, so they count from 0 through `tasks`."""
        body = f'#!/bin/sh\nset -- {" ".join(tasks)}\nshift "$SLURM_ARRAY_TASK_ID"\ntask=$1\n'
        body += f'exec >>"{stage}-$task.log" 2>&1\n{script} && touch "{stage}-$task.done"\n'
        flags = ["--quiet", "--requeue", f"--job-name={self.name}", f"--cpus-per-task={cores}"]
        flags += [f"--array=0-{len(tasks) - 1}", f"--output={stage}.log", "--open-mode=append"]
        outcome = slurm("sbatch", *self.flags, *flags, script=body, folder=folder)
        if outcome.returncode:
            sys.exit(f"error: {' '.join(outcome.stderr.split())}")
