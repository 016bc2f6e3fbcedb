"""The Slurm driver, against a scheduler of a few lines of shell."""

import importlib
import os

import pytest

from harness import CHECKOUT

# It runs an array at once, and has two cores to a node and three indices to an array.
SBATCH = """for flag; do case $flag in
    --cpus-per-task=[3-9]) echo "node configuration is not available" >&2; exit 1 ;;
    --array=0-[3-9]) exit 1 ;;
    --array=*) last=${flag#*-*-*-} ;;
esac; done
[ -z "$last" ] || { cat >job; for index in $(seq 0 "$last"); do SLURM_ARRAY_TASK_ID=$index sh job; done; }"""
# It gives the next line of `queue` at each call.
SQUEUE = """[ -z "$SQUEUE_STATES" ] || exit 0
queue=$(dirname "$0")/queue; line=$(head -n 1 "$queue"); sed -i 1d "$queue"
[ "$line" != down ] && printf %s "$line" """


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    scancel = 'touch "$(dirname "$0")/cancelled"'
    commands = {"sbatch": SBATCH, "squeue": SQUEUE, "scontrol": "echo 'MaxArraySize = 3'", "scancel": scancel}
    for name, script in commands.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "queue").touch()
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("SQUEUE_STATES", "COMPLETED")
    monkeypatch.syspath_prepend(CHECKOUT / "scripts")
    module = importlib.import_module("slurm")
    monkeypatch.setattr(module, "PAUSES", (0, 0))
    return module.Cluster("test", [])


def test_more_tasks_than_an_array_holds_each_run_once(slurm, tmp_path):
    slurm.finish(tmp_path, "play", 'echo "$task" >>ran', 7, 1)
    assert (tmp_path / "ran").read_text().split() == list("0123456")


def test_a_job_that_can_never_start_is_refused_or_cancelled(slurm, tmp_path):
    assert (slurm.refusal(2), slurm.refusal(8)) == (None, "node configuration is not available")
    (tmp_path / "queue").write_text("Priority\nPartitionTimeLimit\n")
    with pytest.raises(SystemExit, match="never start.*PartitionTimeLimit"):
        slurm.wait()
    assert (tmp_path / "cancelled").exists()


def test_waiting_outlasts_a_failed_listing_and_the_users_filters(slurm, tmp_path, capsys):
    (tmp_path / "queue").write_text("None\ndown\ndown\nNone\n\nlater\n")
    slurm.wait()
    assert ((tmp_path / "queue").read_text(), capsys.readouterr().err.count("squeue failed")) == ("later\n", 1)
