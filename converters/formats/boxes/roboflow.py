"""A Roboflow project's boxes, whether it was downloaded as COCO JSON or as YOLO."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from converters.formats.base import BOX_TASKS
from converters.formats.boxes.yolo import Yolo
from converters.formats.coco.coco import Coco
from converters.io.folder import Folder
from converters.reading.base import Format, Paths
from converters.reading.indexing.entries import IndexEntry
from converters.reading.indexing.index import Index
from corpus.errors import Drop
from corpus.items.base import Item


class Roboflow(Format):
    """Reads either download, for declarations. `snvc convert` finds them as `coco` or `yolo`."""

    version = Coco.version + Yolo.version

    folders: Paths
    """The split's folder, such as `valid`."""

    @cached_property
    def _readers(self) -> tuple[Coco, Yolo]:
        shared = self.model_dump(exclude={"folders"}, exclude_unset=True)

        def inside(name: str) -> list[str]:
            return [f"{folder}/{name}" for folder in self.folders]

        annotations, labels = inside("_annotations.coco.json"), inside("labels/*.txt")
        return (
            Coco(annotations=annotations, images=self.folders, shapes=["boxes"], **shared),
            Yolo(images=inside("images/*"), labels=labels, names=["data.yaml"], **shared),
        )

    def expects(self) -> Sequence[Sequence[str]]:
        coco, yolo = self._readers
        return [[*coco.annotations, *yolo.labels]]

    def offers(self) -> frozenset[str]:
        return BOX_TASKS

    def index(self, folder: Folder, index: Index) -> None:
        coco, yolo = self._readers
        (coco if folder.paths(coco.annotations) else yolo).index(folder, index)

    def read(self, entry: IndexEntry, folder: Folder) -> Iterable[Item | Drop]:
        coco, yolo = self._readers
        has_label_file = len(entry.files) > 1
        return (yolo if has_label_file else coco).read(entry, folder)


FORMAT = Roboflow
