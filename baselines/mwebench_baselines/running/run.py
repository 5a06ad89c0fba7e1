"""What `mwebench run` does before it prints: train, predict and write the official files."""

from pathlib import Path

from mwebench.base import files
from mwebench.base.faults import refusal
from mwebench.base.home import tell
from mwebench_baselines.running.jobs import check_data
from mwebench_baselines.running.planning import plan
from mwebench_baselines.running.recording import official_files
from mwebench_baselines.running.request import Request
from mwebench_baselines.running.run_folder import Output, RunFolder
from mwebench_baselines.running.training import execute

_UNRECORDED = ("0.1.0", "0.2.0")
"""The versions that kept no record of the predictions that they wrote."""


def carry_out(request: Request, out: Path | None, device: str, overwrite: bool) -> list[Output]:
    """Finish the request's jobs, in `out` or in the home. Several get a subfolder each."""
    jobs = plan(request)
    check_data(jobs)
    if out is None:
        folders = [RunFolder.under(None, job) for job in jobs]
    else:
        folders = [RunFolder(j, out / j.targets[0].language if jobs[1:] else out) for j in jobs]
    root, split = (out or folders[0].path) / "predictions", request.scored_split
    for folder in folders:
        folder.check(overwrite)
    ours = {root / name for name in files.files_written(root)}
    if out and not any(folder.holds_job for folder in folders):
        for path in root.glob(f"{split}/**/*"):
            if path.is_file() and path not in ours:
                remedy = "Move it away, or name another folder with --out."
                raise refusal("mwebench has no record of writing this file", remedy, str(path))
    outputs: list[Output] = []
    for folder in folders:
        execute(folder, device)
        outputs += map(folder.read, folder.job.targets)
        tell(f"The model is in {folder.model}")
    contents = {f"{split}/{name}": one for name, one in official_files(request, outputs).items()}
    if out:
        if not ours and any(one.details.get("version") in _UNRECORDED for one in outputs):
            _set_aside(root, contents)
        files.refuse_taken({root / name: one for name, one in contents.items()}, overwrite)
        files.write_into(root, contents)
    else:
        files.write_unless_taken({root / name: one for name, one in contents.items()}, True)
    tell(f"The predictions are in {root / split}")
    return outputs


def _set_aside(root: Path, contents: dict[str, bytes]) -> None:
    """Keep the predictions that would be overwritten, since they may have been edited."""
    for name, content in contents.items():
        old, kept = root / name, root.with_suffix(".old") / name
        if old.is_file() and not kept.exists() and old.read_bytes() != content:
            kept.parent.mkdir(parents=True, exist_ok=True)
            old.rename(kept)
            tell(f"The earlier predictions are kept as {kept}")
