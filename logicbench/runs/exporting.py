"""Writes what to publish of a run: its replies, a table for a model card, and a record for a store."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from logicbench.core.errors import InputError
from logicbench.core.files import json_line, write_whole
from logicbench.models.endpoint import SOLVER
from logicbench.results.every_eval_ever import eval_record
from logicbench.results.result import UNNAMED, Result
from logicbench.results.tables import as_markdown, headline_table, markdown_text
from logicbench.runs.folder import MANIFEST, RENDERED, SKELETONS, RunFolder, responses_file
from logicbench.runs.rescoring import check_is_empty, response_findings
from logicbench.runs.result import RunResult
from logicbench.runs.stored import replay, run_folders
from logicbench.runs.suite import SUITE_FILE, is_suite
from logicbench.runs.tasks import has_own_rows

CARD = "model-card.md"


def export(path: Path, out: Path, organization: str, developer: str | None) -> Iterator[str]:
    """The figures are worked out from the replies again, as anyone who checks them will do.

    It yields a line about each thing that it writes.
    """
    check_is_empty(out)
    folders = [RunFolder.open(each) for each in run_folders(path)]
    with tempfile.TemporaryDirectory() as scratch:
        results = [replace(replay(folder, Path(scratch)), path=path) for folder in folders]
    for folder, result in zip(folders, results, strict=True):
        if finding := next(response_findings(folder, result), None):
            raise InputError(f"{folder.path} would not pass `logicbench rescore`: {finding}")

    for folder, result in zip(folders, results, strict=True):
        _copy_replies(folder, result, out / folder.path.relative_to(path))
    if is_suite(path):
        shutil.copyfile(path / SUITE_FILE, out / SUITE_FILE)
    yield f"{out} holds the replies. Anyone can check them with `logicbench rescore`."
    for style in sorted(out.rglob("*.toml")):
        yield f"{style} is your own style, which `rescore` needs. Publishing it makes it public."

    write_whole(out / CARD, [_model_card(RunResult(path, results))])
    yield f"{out / CARD} is the table for a model card."

    solver = folders[0].manifest[SOLVER]["model"]
    model = results[0].model if solver == UNNAMED else solver
    if developer:
        model = f"{developer}/{model.rpartition('/')[2]}"
    file, record = eval_record(results, model, organization)
    write_whole(out / file, [json.dumps(record, indent=2), "\n"])
    yield f"{out / file} is the result in the Every Eval Ever schema."
    if "/" not in model:
        yield "That project's datastore also needs the model's developer; give it with --developer."


def _copy_replies(folder: RunFolder, result: Result, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for pattern in (MANIFEST, responses_file("*"), "*.toml"):
        for file in folder.path.glob(pattern):
            shutil.copyfile(file, out / file.name)
    # Rows that their ids cannot make again go with the replies.
    scored = {sample.row.id for sample in result.samples}
    needed = {
        SKELETONS: folder.skeletons if has_own_rows(folder.manifest["task"]) else None,
        RENDERED: folder.rendered if result.summary["rendering"] else None,
    }
    for name, rows in needed.items():
        if rows is not None:
            write_whole(out / name, (json_line(row) for row in rows if row["id"] in scored))


def _model_card(run: RunResult) -> str:
    paragraphs = [f"## logicbench: {markdown_text(run.results[0].model)}"]
    paragraphs.append(as_markdown(headline_table(run.results)))
    if any(result.has_curve for result in run.results):
        paragraphs.append(
            "A horizon is the difficulty at which the model gets half of the problems fully right: "
            "the number of steps in the proof (depth), or the number of unknowns (size)."
        )
    warnings = [
        f"- {markdown_text(f'{result.config}: {warning}')}."
        for result in run.results
        for warning in result.summary["warnings"]
    ]
    paragraphs += ["\n".join(warnings), f"Signature: {markdown_text(run.summary['signature'])}"]
    return "\n\n".join(filter(None, paragraphs)) + "\n"
