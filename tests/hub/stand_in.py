"""Just enough of the Hugging Face Hub, on loopback, to push to and load from."""

import base64
import hashlib
import json
import re
from urllib.parse import unquote, urlsplit

from servers import Response, Server

TOKEN, READ_TOKEN = "hf_writes1234567890", "hf_reads1234567890"


class Hub:
    def __init__(self, case, xet=False):
        """With `xet`, the client works as by default. We lack its storage, so no file counts as large."""
        self.large = () if xet else (".parquet",)
        self.repos, self.private, self.commits, self.blobs = {}, {}, [], {}
        self.server = Server(case, self.respond)
        self.environment = {
            "HF_ENDPOINT": self.server.url,
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "0" if xet else "1",
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "HF_HOME": str(case.folder()),
            "HF_TOKEN": TOKEN,
        }

    def respond(self, request):
        path = unquote(urlsplit(request.path).path)
        if request.method == "PUT":
            self.blobs[path.rpartition("/")[2]] = request.content
            return Response()
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        if request.method == "POST" and token != TOKEN and "paths-info" not in path:
            return Response(403 if token == READ_TOKEN else 401, {"error": "No, says the stand-in"})
        if path == "/api/validate-yaml":
            return Response(200, {})
        if path == "/api/repos/create":
            repo = f"{request.body['organization']}/{request.body['name']}"
            status = 409 if repo in self.repos else 200
            self.repos.setdefault(repo, {})
            self.private.setdefault(
                repo,
                bool(request.body.get("private")) or request.body.get("visibility") == "private",
            )
            return Response(status, {"url": f"{self.server.url}/datasets/{repo}"})
        route = re.fullmatch(
            r"(?:/api)?/datasets/([^/]+/[^/]+?)(?:\.git)?(?:/([\w-]+)/[^/]+/?(.*))?", path
        )
        if not route or route[1] not in self.repos:
            return Response(404, {"error": "not found"}, {"X-Error-Code": "RepoNotFound"})
        return getattr(self, (route[2] or "revision").replace("-", "_"))(
            request, route[1], route[3]
        )

    def sha(self):
        return f"{len(self.commits):040x}"

    def revision(self, request, repo, rest):
        siblings = [{"rfilename": name} for name in self.repos[repo]]
        return Response(
            200,
            {"id": repo, "sha": self.sha(), "private": self.private[repo], "siblings": siblings},
        )

    def preupload(self, request, repo, rest):
        modes = [
            (file["path"], "lfs" if file["path"].endswith(self.large) else "regular")
            for file in request.body["files"]
        ]
        return Response(
            200,
            {
                "files": [
                    {"path": path, "uploadMode": mode, "shouldIgnore": False}
                    for path, mode in modes
                ]
            },
        )

    def info(self, request, repo, rest):
        objects = [
            o | {"actions": {"upload": {"href": f"{self.server.url}/blobs/{o['oid']}"}}}
            for o in request.body["objects"]
        ]
        return Response(200, {"transfer": "basic", "objects": objects})

    def commit(self, request, repo, rest):
        for line in map(json.loads, request.content.splitlines()):
            file = line["value"]
            if line["key"] == "deletedFile":
                del self.repos[repo][file["path"]]
            elif line["key"] != "header":
                self.repos[repo][file["path"]] = (
                    self.blobs[file["oid"]] if "oid" in file else base64.b64decode(file["content"])
                )
        self.commits.append(repo)
        return Response(
            200,
            {
                "commitUrl": f"{self.server.url}/datasets/{repo}/commit/{self.sha()}",
                "commitOid": self.sha(),
            },
        )

    def entries(self, repo):
        files = self.repos[repo]
        folders = {name[: slash.start()] for name in files for slash in re.finditer("/", name)}
        return [{"type": "directory", "path": name, "oid": "0"} for name in folders] + [
            {
                "type": "file",
                "path": name,
                "size": len(content),
                "oid": hashlib.sha1(content).hexdigest(),
            }
            for name, content in files.items()
        ]

    def tree(self, request, repo, rest):
        below = [
            entry
            for entry in self.entries(repo)
            if entry["path"].startswith(f"{rest}/" if rest else "")
        ]
        if rest and not below:
            return Response(404, {}, {"X-Error-Code": "EntryNotFound"})
        deep = "recursive=true" in request.path.lower()
        return Response(
            200, [entry for entry in below if deep or entry["path"].rpartition("/")[0] == rest]
        )

    def paths_info(self, request, repo, rest):
        return Response(
            200,
            [
                entry
                for entry in self.entries(repo)
                if entry["path"] in unquote(request.content.decode())
            ],
        )

    def resolve(self, request, repo, rest):
        headers = {"X-Repo-Commit": self.sha()}
        if (content := self.repos[repo].get(rest)) is None:
            return Response(404, {}, headers | {"X-Error-Code": "EntryNotFound"})
        return Response(200, content, headers | {"ETag": f'"{hashlib.sha1(content).hexdigest()}"'})
