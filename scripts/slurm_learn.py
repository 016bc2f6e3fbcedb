#!/usr/bin/env python3
"""Learns on a Slurm cluster: an array of self-play jobs, then one job to train and check, and so on.

    scripts/slurm_learn.py --dir RUN --jobs 50 --generations 20 -- --partition=short

Every node must see RUN and the program. After any failure the same command resumes. What follows -- goes to sbatch.
"""

import argparse
import fcntl
import hashlib
import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from slurm import Cluster

LEAST_POSITIONS = 150_000
# In a network's header.
EXPERIENCE = slice(47, 55)


def generations(run: Path) -> list[dict[str, object]]:
    finished: list[dict[str, object]] = json.loads((run / "record.json").read_bytes())["generations"]
    return finished


def next_generation(cluster: Cluster, program: str, run: Path, args: argparse.Namespace) -> None:
    finished = generations(run)
    number = len(finished) + 1
    best = max((index for index, earlier in enumerate(finished, 1) if earlier["promoted"]), default=0)
    network, spool = run / f"{best:04}.nnue", run / "spool" / f"{number:04}"
    spool.mkdir(parents=True, exist_ok=True)
    positions = args.positions or max(int.from_bytes(network.read_bytes()[EXPERIENCE], "little") // 5, LEAST_POSITIONS)

    play = [program, "selfplay", "--net", str(network), "--threads", "1"]
    play += ["--positions", str(-(-positions // args.jobs)), *(["--nodes", str(args.nodes)] if args.nodes else [])]
    own = f'--out "$task.games" --seed $(({number} * 1000000 + task))'
    cluster.finish(spool, "play", f"{shlex.join(play)} {own}", args.jobs, 1)
    train = [program, "learn", "--dir", str(run), "--train-only", "--games", ".", "--threads", str(args.train_cores)]
    cluster.finish(spool, "train", shlex.join(train), 1, args.train_cores)

    log = (spool / "train-0.log").read_text(errors="replace")
    if len(generations(run)) < number:
        (spool / "train-0.done").unlink()
        sys.exit(f"error: training was interrupted: see {spool / 'train-0.log'}")
    print(*(line for line in log.splitlines() if line.startswith(("Generation", "warning"))), sep="\n", flush=True)
    # The run has its own copy of the games.
    shutil.rmtree(spool)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--dir", type=Path, required=True, help="the run's folder: made if it is new, resumed if not")
    parser.add_argument("--jobs", type=int, required=True, help="one-core self-play jobs in each generation")
    parser.add_argument("--generations", type=int, required=True, help="stop when the run has this many")
    parser.add_argument("--positions", type=int, help="in each generation (a fifth of the network's experience)")
    parser.add_argument("--nodes", type=int, help="for a move of self-play (as the recipe has it)")
    parser.add_argument("--train-cores", type=int, help="for training and its check (8, or as many as a node has)")
    parser.add_argument("--from", dest="first", help="start a new run from this network")
    parser.add_argument("--variant", help="the game of a new run")
    parser.add_argument("--program", default="scacchia")
    parser.add_argument("sbatch", nargs="*", help="flags for sbatch")
    args = parser.parse_args()
    counts = [args.jobs, args.generations, args.train_cores, args.positions, args.nodes]
    if any(count is not None and count < 1 for count in counts):
        parser.error("every count must be at least 1")
    for name in [args.program, "sbatch"]:
        if not shutil.which(name):
            parser.error(f"'{name}' is not a program on PATH")
    program, run = str(Path(shutil.which(args.program) or "").resolve()), args.dir.resolve()

    cluster = Cluster("scacchia-" + hashlib.sha256(bytes(run)).hexdigest()[:8], args.sbatch)
    args.train_cores = args.train_cores or next((cores for cores in range(8, 1, -1) if not cluster.refusal(cores)), 1)
    if refusal := cluster.refusal(args.train_cores):
        sys.exit(f"error: a job with --train-cores {args.train_cores} could never start: {refusal}")
    if not (run / "record.json").exists():
        start = [word for pair in [("--from", args.first), ("--variant", args.variant)] if pair[1] for word in pair]
        subprocess.run([program, "learn", "--dir", run, "--train-only", *start], check=True, stdout=subprocess.DEVNULL)
    with (run / "driver.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            sys.exit(f"error: another driver is using '{run}'")
        cluster.wait()
        while len(generations(run)) < args.generations:
            next_generation(cluster, program, run, args)
        shutil.rmtree(run / "spool", ignore_errors=True)
    print(f"The best network is {run / 'best.nnue'}")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        sys.exit(f"error: {failure.cmd[0]} failed")
    except KeyboardInterrupt:
        sys.exit("Stopped. Jobs that were submitted go on, and the same command resumes.")
