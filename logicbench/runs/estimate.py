"""The requests that a fresh run would send, without sending any."""

from dataclasses import dataclass, field

from logicbench.runs.folder import RunFolder
from logicbench.runs.renderer import CHUNK_ATTEMPTS, LONGEST_PLAN, Rendering
from logicbench.runs.roles import RENDERER, SOLVER
from logicbench.runs.solving import first_prompt
from logicbench.runs.tasks import TEMPLATE, Task


@dataclass
class Estimate:
    sizes: list[int] = field(
        default_factory=list
    )  # the characters in each request, if none is repeated
    most: int = 0  # the requests with every retry of a chunk and every repair


def estimate(task: Task, lender: RunFolder | None) -> dict[str, Estimate]:
    renderer, solver = Estimate(), Estimate()
    for row in lender.rendered if lender else task.source.rows():
        solver.sizes.append(len(first_prompt(row, task.mode)))
        solver.most += 1 + task.repair_rounds
        if task.renderer != TEMPLATE and lender is None:
            rendering = Rendering(row, task.render_chunk_size)
            renderer.sizes.append(len(rendering.plan_prompt()))
            renderer.sizes += [
                len(rendering.chunk_prompt("", chunk)) + LONGEST_PLAN for chunk in rendering.chunks
            ]
            renderer.most += 1 + CHUNK_ATTEMPTS * len(rendering.chunks)
    return {role: found for role, found in ((RENDERER, renderer), (SOLVER, solver)) if found.sizes}
