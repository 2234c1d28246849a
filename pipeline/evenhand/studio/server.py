"""The studio's web server."""

import json
import mimetypes
import os
import socket
from functools import partial
from pathlib import Path

import uvicorn
from jinja2 import ChoiceLoader, Environment, PackageLoader
from pydantic import ValidationError, validate_call
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from evenhand import report
from evenhand.studio.actions import Actions
from evenhand.studio.guard import Guard
from evenhand.studio.pictures import pictures_of
from evenhand.studio.project import Project
from evenhand.studio.tasks import Task, Tasks
from evenhand.study.naming import REPORT_MANIFEST
from evenhand_kernels.errors import InputError, RunError

HOST = "127.0.0.1"
USUAL_PORT = 8642
HERE = Path(__file__).parent
SHARED_SCRIPTS = [Path(report.__file__).with_name("templates") / name for name in ("table.js", "film.js")]

mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and a browser would then refuse them


class Studio:
    """It listens from the moment that it is made, and answers once it is run."""

    def __init__(self, project: Project, port: int | None = None) -> None:
        self._socket = _listening(port)
        port = self._socket.getsockname()[1]
        app = Guard(_app(project), port)
        self.address = f"http://{HOST}:{port}/{app.token}/"
        # For a browser's command line, which the machine's other users can read.
        self.single_use_address = f"http://{HOST}:{port}/{app.ticket}/"
        self._server = uvicorn.Server(
            uvicorn.Config(app, log_level="error", lifespan="off", proxy_headers=False, ws="none")
        )

    def run(self) -> None:
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listening(port: int | None) -> socket.socket:
    try:
        listening = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening(0)
        raise InputError(f"Port {port} cannot be used: {error.strerror}. Give another --port, or none.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _app(project: Project) -> Starlette:
    tasks = Tasks()
    actions = Actions(project, tasks)
    checked = {name: validate_call(getattr(actions, name)) for name in vars(Actions) if name[0] != "_"}
    loaders = [PackageLoader("evenhand.studio"), PackageLoader("evenhand.report")]
    template = Environment(loader=ChoiceLoader(loaders), autoescape=True).get_template("studio.html")

    def page(request: Request) -> Response:
        return HTMLResponse(template.render(title=project.study.title, signature=""))

    async def act(request: Request) -> Response:
        if not (action := checked.get(request.path_params["name"])):
            return JSONResponse({"error": "There is no such action."}, 404)
        try:
            given = dict(json.loads(await request.body()))
        except (ValueError, TypeError, RecursionError):
            return JSONResponse({"error": "A request is a JSON object."}, 400)
        task = tasks.named(name) if (name := request.query_params.get("task")) else Task()
        try:
            answer = await run_in_threadpool(task.run, partial(action, **given))
            return Response(json.dumps(answer), media_type="application/json")
        except ValidationError as refusal:
            fault = refusal.errors()[0]
            return JSONResponse({"error": f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}."}, 400)
        except (InputError, RunError, OSError) as mistake:
            return Response(json.dumps({"error": str(mistake)}), 400, media_type="application/json")

    def picture(request: Request) -> Response:
        files = list(pictures_of(project.study).values())[request.path_params["number"] :]
        return FileResponse(files[0]) if files else Response(status_code=404)

    routes = [
        Route("/", page),
        Route("/api/{name}", act, methods=["POST"]),
        Route("/pictures/{number:int}", picture),
        *(Route(f"/static/{script.name}", partial(_script, script)) for script in SHARED_SCRIPTS),
        Mount("/static", StaticFiles(directory=HERE / "static")),
        Mount("/reports", _Reports(project.out)),
    ]
    return Starlette(routes=routes)


def _script(file: Path, request: Request) -> Response:
    return FileResponse(file)


class _Reports(StaticFiles):
    """Only the folders that hold a report, even if `--out` holds other things."""

    def __init__(self, out: Path) -> None:
        super().__init__(directory=out, check_dir=False)
        self.out = out

    async def check_config(self) -> None:
        """There may be no report yet."""

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        is_ours = (
            path == "index.html" or (self.out / Path(path).parts[0] / REPORT_MANIFEST).is_file()
            if Path(path).parts
            else False
        )
        return super().lookup_path(path) if is_ours else ("", None)
