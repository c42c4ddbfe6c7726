"""Uploads a package to the Hub in one commit."""

from collections.abc import Mapping

import huggingface_hub
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import validate_repo_id

from logicbench.core.errors import EndpointError, InputError
from logicbench.core.version import __version__
from logicbench.hub.package import SCRIPTS

# What an earlier push left here would otherwise be loaded along with the new files.
_REPLACED = ("logicbench/", "raw/benchmark/problems/")


def check_repo_id(repo_id: str) -> None:
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError(f"{repo_id!r} is not a repo id like me/logicbench: {error}") from None
    if (script := f"{repo_id.rpartition('/')[2]}.py") in SCRIPTS:
        raise InputError(
            f"datasets 4 and later could not load {repo_id}, as they would take the package's {script} for its "
            f"loading script; choose another name, such as {repo_id.replace('_', '-')}"
        )


def check_token() -> None:
    if not huggingface_hub.get_token():
        raise InputError(
            "there is no Hugging Face token; run `hf auth login`, or set HF_TOKEN to one that can write"
        )


def upload(repo_id: str, files: Mapping[str, bytes], *, private: bool) -> str:
    """Returns the repo's full id."""
    api = huggingface_hub.HfApi()
    try:
        repo_id, existed = _open_repo(api, repo_id, private)
        held = api.list_repo_files(repo_id, repo_type="dataset") if existed else []
        stale = [name for name in held if name.startswith(_REPLACED) and name not in files]
        # `upload_folder` would make several commits of this, and leave a mix if one failed.
        api.create_commit(
            repo_id=repo_id,
            repo_type="dataset",
            operations=[
                *(huggingface_hub.CommitOperationDelete(name) for name in stale),
                *(huggingface_hub.CommitOperationAdd(*file) for file in files.items()),
            ],
            commit_message=f"Upload logicbench {__version__}",
        )
    except HfHubHTTPError as error:
        status, said = error.response.status_code, error.server_message or "no message"
        if status == 401:
            problem = "the Hub does not accept the token; run `hf auth login`, or check HF_TOKEN"
        elif status == 403:
            problem = f"the token has no permission to write to {repo_id}; use a write token, and a namespace of yours"
        else:
            problem = f"the Hub refused the upload to {repo_id}"
        raise EndpointError(f"{problem} (HTTP {status}: {said})") from None
    except OfflineModeIsEnabled:
        raise InputError("HF_HUB_OFFLINE is set; unset it to push") from None
    except Exception as error:
        # Which HTTP library raises depends on the version of huggingface_hub.
        if type(error).__module__.startswith(("httpx", "requests")):
            raise EndpointError(
                f"could not reach the Hub at {api.endpoint}: {type(error).__name__}"
            ) from None
        raise
    return repo_id


def _open_repo(api: huggingface_hub.HfApi, repo_id: str, private: bool) -> tuple[str, bool]:
    """The repo's full id, and whether it was already there."""
    try:
        return api.create_repo(repo_id, repo_type="dataset", private=private or None).repo_id, False
    except HfHubHTTPError as error:
        # 409: it exists. 403: one may write to a repo without the right to create it.
        if error.response.status_code not in (403, 409):
            raise
    repo_id = api.create_repo(
        repo_id, repo_type="dataset", private=private or None, exist_ok=True
    ).repo_id
    if private and not api.dataset_info(repo_id).private:
        raise InputError(
            f"{repo_id} exists and is public, and --private does not change that; nothing was uploaded"
        )
    return repo_id, True
