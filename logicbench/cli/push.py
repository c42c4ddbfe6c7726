"""Upload the Hub package in one commit. Generation flags put a snapshot of your own under that config's name."""

import argparse
from pathlib import Path

from logicbench.cli import options
from logicbench.cli.options import Parser, open_source
from logicbench.configs.problems.config import Problems
from logicbench.core.errors import InputError, require
from logicbench.hub.package import PROJECT, assemble


def configure(parser: Parser) -> None:
    parser.add_argument("repo_id", help="such as me/logicbench")
    parser.add_argument("--private", action="store_true", help="create the repo as private")
    parser.add_argument(
        "--dry-run", action="store_true", help="list what would be uploaded; needs no token"
    )
    parser.add_argument(
        "--source", type=Path, default=PROJECT, metavar="DIR", help="as SOURCE for build_hf.py"
    )
    options.add_generation_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    require("huggingface_hub")
    require("pyarrow")
    from logicbench.hub import upload

    upload.check_repo_id(arguments.repo_id)
    snapshot = None
    if options.asks_for_generation(arguments):
        snapshot = open_source(arguments)
        if isinstance(snapshot, Problems):
            raise InputError(
                "the default config is always uploaded; to upload the published problems, pass --source"
            )
        if snapshot.files() and not arguments.private:
            raise InputError(
                "these rows hold your own style, and a public repo would let anyone train on it; "
                "add --private"
            )
    if not arguments.dry_run:
        upload.check_token()
    package = assemble(arguments.source, snapshot)
    files = package.files
    size = f"{len(files)} files ({sum(map(len, files.values())) / 1e6:.1f} MB)"
    for note in package.notes:
        print(note)
    if arguments.dry_run:
        print("\n".join(f"{len(files[name]):>11,}  {name}" for name in sorted(files)))
        privately = ", as private" if arguments.private else ""
        print(f"Would upload {size} to {arguments.repo_id}{privately}. Nothing was sent.")
    else:
        repo_id = upload.upload(arguments.repo_id, files, private=arguments.private)
        name = snapshot.name if snapshot else "default"
        print(f'Uploaded {size}. Load them with datasets.load_dataset("{repo_id}", "{name}").')
