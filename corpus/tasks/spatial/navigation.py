"""Follow a route instruction: answer with the R2R actions of a walked sub-path."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from corpus.codec import actions
from corpus.decoded import Decoded
from corpus.errors import Violation
from corpus.items.scene3d import Scene3D
from corpus.sample import Row, Sample
from corpus.spatial import directions
from corpus.spatial.episodes import Episode
from corpus.spatial.inventory import Inventory
from corpus.spatial.paths import lengths, sub_paths
from corpus.spatial.sight import seen_frames
from corpus.tasks.base import Context, Task
from corpus.tasks.spatial.base import check_scene_row

MAX_END_ERROR = 0.5


class Route(msgspec.Struct):
    """The `meta` of a navigation row, in metres with Z up."""

    scene: str
    sub_path: str
    instruction: str
    path: Annotated[list[tuple[float, float, float]], msgspec.Meta(min_length=2)]
    heading: float
    """The heading at the start, in degrees from +X towards +Y."""
    view_steps: list[int]
    """How many actions come before each image."""


class Navigation(Task[Scene3D]):
    name = "navigation"
    version = 3
    reads = Scene3D
    variants = directions.STYLES

    def annotations(self, item: Scene3D) -> int:
        return len(item.trajectory.positions) if item.trajectory else 0

    def samples(self, item: Scene3D, context: Context) -> Iterable[Sample]:
        if not item.trajectory:
            return
        walks, dropped = sub_paths(item.trajectory)
        counted = -1  # One sub-path may begin on the pose where the last one ends.
        for walk in walks:
            poses = int(walk.poses[-1] - max(walk.poses[0] - 1, counted))
            counted = walk.poses[-1]
            episode = Episode.along(walk)
            views = episode.views(item, item.trajectory)
            if item.frames and not views:
                dropped["no_frame_looks_ahead"] += poses
            elif item.instructions is not None and not item.instructions[walk.key]:
                dropped["instructions_refused"] += poses
            else:
                yield from _samples(item, episode, views, context)
                context.keep(poses)
        for reason, poses in sorted(dropped.items()):
            context.drop(reason, poses)

    def decode(self, text: str, targets: Sequence[bytes], meta: Mapping[str, Any]) -> Decoded:
        taken = actions.decode(text)
        start = (meta.get("path") or [(0, 0)])[0]
        states = actions.replay(taken, start, meta.get("heading", 0))
        return Decoded(text=actions.encode(taken) if taken else "", actions=taken, route=states)

    def check(self, row: Row) -> None:
        check_scene_row(row, directions.STYLES)
        taken = actions.check(row.gpt)
        try:
            route = msgspec.convert(row.meta, Route)
        except msgspec.ValidationError as error:
            raise Violation("meta", str(error)) from error
        if len(route.view_steps) != len(row.images):
            raise Violation("image_count", "`view_steps` must have one entry for each image")
        end = actions.replay(taken, route.path[0], route.heading)[-1]
        if (miss := lengths(end - np.array(route.path[-1]))) > MAX_END_ERROR:
            raise Violation("meta", f"the actions end {miss:.1f} m from the end of `path`")
        if route.instruction not in row.human:
            raise Violation("meta", "`instruction` is not the one in the question")
        if directions.turns_named(route.instruction) != directions.turns(taken):
            raise Violation("grammar", "the instruction's turns are not those of the actions")


def _samples(
    scene: Scene3D, episode: Episode, views: dict[int, int], context: Context
) -> Iterable[Sample]:
    walk = episode.walk
    seen = seen_frames(scene.frames, views, scene.instances, context.repair)
    inventory = Inventory(scene, seen)
    stages = directions.stages(episode, inventory)
    pictures = [frame.picture for frame in seen]
    for style in directions.STYLES:
        draft = context.draft(style, walk.key)
        if scene.instructions is None:
            instruction = directions.from_templates(stages, style, draft.wording)
        elif not (instruction := scene.instructions[walk.key].get(style, "")):
            context.repair("style_left_out", f"{walk.key} {style}")
            continue
        route = Route(
            scene.key,
            walk.key,
            instruction,
            [(x, y, z) for x, y, z in episode.waypoints.round(3).tolist()],
            round(episode.heading, 3),
            [views[frame.position] for frame in seen],
        )
        human = "<image>" * len(seen) + draft.wording(instruction=route.instruction)
        meta = msgspec.structs.asdict(route)
        yield draft.sample(human, actions.encode(episode.actions), pictures, (), **meta)


TASK = Navigation()
