import gzip
import json

import pytest

from converters import origins, sources, split_lists
from converters.decontamination.benchmark import catalogue
from converters.decontamination.exclusions import Exclusions
from converters.io.folder import Folder
from converters.origins import Sightings
from corpus.errors import InputError, Unreadable
from tests.support.files import write

FRAMES = {"train": [["1_2_3", 0, ""]], "val": [], "test": [["12_90_489", 1, ""]]}
SPLIT_FILES = {
    "coco/annotations/instances_val2017.json": {"images": [{"id": 11}]},
    "lvis/annotations/lvis_v1_val.json": {"images": [{"id": 12}]},
    "refcoco/expressions/refcocog_test.json": [{"img_id": "COCO_train2014_000000000013_3"}],
    "refcoco/expressions/refcocog_train.json": [{"img_id": "COCO_train2014_000000000155_3"}],
    "humanref/HumanRef/annotations.jsonl": {"image_name": "crowd 7.jpg"},
    "reasonseg/val/8451614203_e6484a2cb4_o.jpg": "",
    "grandf/val_test/val_gcg_coco_caption_gt.json": {"images": [{"id": "sa_17"}, {"id": "psg_2"}]},
    "psg/annotations/train/OpenPsgGCG_val.json": [{"file_name": "000000000021.jpg"}],
    "grandf/train/RefCOCOg_GCG_val.json": [
        {"1": {"img_file_name": "COCO_train2014_000000000022.jpg"}}
    ],
    "grandf/flickr_mergedGT_GCG_val.json": {"images": [{"file_name": "1000092795.jpg"}]},
    "visdrone/VisDrone2019-DET-test-dev/images/0000006_00159_d_0000001.jpg": "",
    "hiertext/gt/test.jsonl": {"info": {}, "annotations": [{"image_id": "00a1b2c3d4e5f607"}]},
    "scannet/scannetv2_val.txt": "\ufeffscene0011_00\r\n\r\n",
    "scannet/scannet_test.txt": "scene0001_01/001170_img.png scene0001_01/001170_normal.npy",
    "co3d/apple/set_lists/set_lists_fewview_dev.json": FRAMES,
    "co3d/ball_test.jgz": gzip.compress(json.dumps({"7_8_9": []}).encode()),
    "vsi-bench/test.jsonl": '{"scene_name": "3db0a1c8f3"}\n{"scene_name": "47333457"}\n',
}


def ids_of(name, root):
    benchmark, ids = catalogue()[name], {}
    for listed in benchmark.find(root := Folder(str(root))):
        for path in listed.paths:
            for origin, one in benchmark.read(root, listed.form, path):
                ids.setdefault(origin, []).append(one)
    return ids


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    for path, content in SPLIT_FILES.items():
        write(root / path, content)
    known = {name: benchmark.own_ids() for name, benchmark in catalogue().items()}
    for name, own in known.items():
        for origin, more in ids_of(name, root).items():
            own[origin] = own.get(origin, []) + more
    return known


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("coco/train2017/000000000009.jpg", "lvis"),
        ("mine/COCO_val2014_000000000139.JPG", "coco"),
        ("mine/COCO_train2014_000000000009_jpg.rf.0a1b.jpg", "lvis"),
        ("mine/coco2017/train2017/000000000154.jpg", "refcoco"),
        ("mine/coco2017/train2017/000000000309.jpg", "refcocog"),
        ("coco/train2017/000000000011.jpg", "coco"),
        ("coco/train2017/000000000012.jpg", "lvis"),
        ("coco/train2017/000000000013.jpg", "refcocog"),
        ("coco/train2017/000000000021.jpg", "gcg"),
        ("coco/train2017/000000000022.jpg", "gcg"),
        ("flickr30k-gcg/images/1000092795.jpg", "gcg"),
        ("sa1b/sa_000000/sa_17.jpg", "gcg"),
        ("sa1b/sa_000017/sa_18.jpg", None),
        ("mine/ADE_val_00000001.jpg", "ade20k"),
        ("mine/ADE_train_00000001.jpg", None),
        ("mine/VisDrone2019-DET-val/images/a.jpg", "visdrone"),
        ("mine/images_384_VarV2/2.jpg", "fsc147"),
        ("mine/images_384_VarV2/7.jpg", None),
        ("mine/dense200/a.jpg", "dense200"),
        ("mine/screenspotv2_image/a.png", "screenspot"),
        ("mine/screenspot.png", None),
        ("mine/SROIE2019/test/img/X00016469670.jpg", "sroie"),
        ("mine/SROIE2019/train/img/X00016469612.jpg", None),
        ("mine/totaltext/Images/Test/img1.jpg", "totaltext"),
        ("mine/totaltext/Images/Train/img11.jpg", None),
        ("icdar2019/train_images/gt_11.jpg", "totaltext"),  # Total-Text's img500, of its test set.
        ("icdar2019/train_images/gt_3.jpg", None),
        ("lsvt2019/train_full_images_0/gt_11.jpg", None),
        ("mine/ai_003_010/images/scene_cam_00_final_preview/frame.0000.tonemap.jpg", "hypersim"),
        ("mine/ai_001_001/images/scene_cam_00_final_preview/frame.0000.tonemap.jpg", None),
        ("mine/rgb/taskonomy/collierville/point_0_view_1_domain_rgb.png", "taskonomy"),
        ("mine/collierville/rgb/point_0_view_1_domain_rgb.png", "taskonomy"),
        ("mine/allensville/rgb/point_0_view_1_domain_rgb.png", None),
        ("mine/5b7a3890fc8fcf6781e2593a/blended_images/00000000.jpg", "blendedmvs"),
        ("mine/car/360_37811_71312/images/frame000001.jpg", "co3d"),
        ("mine/000c3ab189999a83/images/0.png", "re10k"),
        ("mine/chess/seq-03/frame-000000.color.png", "7scenes"),
        ("mine/chess/seq-01/frame-000000.color.png", None),
        ("mine/relief_2/images/dslr_images/DSC_0458.JPG", "eth3d"),
        ("mine/office/images/1.jpg", None),
        ("mine/dtu/Rectified/scan1/rect_001.png", "dtu"),
        ("mine/scan1/rect_001.png", None),
        ("mine/2011_09_26_drive_0002_sync/image_02/data/0000000069.png", "kitti"),
        ("mine/2011_09_26_drive_0001_sync/image_02/data/0000000069.png", None),
        ("mine/test/kitchen_0004/rgb_0001.png", "nyuv2"),
        ("mine/kitchen_0004/0001.png", None),
        ("mine/00021_00189_indoors_200_010.png", "diode"),
        ("mine/ibims1_core_raw/rgb/corridor_01.png", "ibims"),
        ("mine/coco2017/train2017/000000000155.jpg", None),
        ("psg/train2017/000000000009.jpg", "lvis"),
        ("paco-lvis/train2017/000000000009.jpg", "lvis"),
        ("coconut/val2017/000000000139.jpg", "coco"),
        ("lvis-fruits/images/train/000000000009_jpg.rf.0a1b.jpg", "lvis"),
        ("lvis/train2017/000000000090.jpg", None),
        ("lip/train_images/139_185913.jpg", "coco"),
        ("lip/train_images/185913_139.jpg", None),
        ("ap10k/data/000000000009.jpg", None),
        ("mine/train2017/000000000009.jpg", None),
        ("humanref/more/Crowd 7.png", "humanref"),
        ("mine/crowd 7.jpg", None),
        ("mine/8451614203_e6484a2cb4_z.jpg", "reasonseg"),
        ("flickr30k-gcg/images/8451614203.jpg", "reasonseg"),
        ("mine/8451614203.jpg", None),
        ("mine/lindau_000001_000019_leftImg8bit.png", "cityscapes"),
        ("mine/aachen_000001_000019_leftImg8bit.png", None),
        ("mine/0000006_00159_d_0000001_jpg.rf.0a.jpg", "visdrone"),
        ("textocr/train_images/00a1b2c3d4e5f607.jpg", "hiertext"),
        ("icdar2015/ch4_test_images/img_1.jpg", "icdar2015"),
        ("icdar2015/ch4_training_images/img_1.jpg", None),
        ("mine/test/img_1.jpg", None),
        ("scannet/scans/scene0011_01/color/0.jpg", "scannet"),
        ("scene0001_00", "scannet_normals"),
        ("scannet/scans/scene0000_00/color/0.jpg", None),
        ("mine/apple/12_90_489/images/frame000001.jpg", "co3d"),
        ("mine/ball/7_8_9/images/frame000001.jpg", "co3d"),
        ("mine/apple/1_2_3/images/frame000001.jpg", None),
        ("mine/data/3db0a1c8f3/iphone/rgb/frame_000000.jpg", "vsibench"),
        ("mine/ARKitScenes/raw/47333457/wide/1.png", "vsibench"),
        ("mine/data/09c1414f1b/dslr/1.jpg", "vsibench"),
        ("mine/47333457/1.png", None),
    ],
)
def test_a_path_is_matched_by_its_origin(known, path, expected):
    name = path.split("/")[0]
    declared = sources.get(name).origin if name in sources.names() else ()
    _, refusal, _ = Exclusions(known).refusals([["İ\n"], ["a", path], []], declared)
    assert (refusal and refusal.reason) == (expected and f"benchmark_{expected}")
    if expected:
        (sightings := Sightings(declared)).add(["a.jpg", path, "b.jpg"])
        assert known[expected].keys() & sightings.origins()


@pytest.mark.parametrize(
    ("root", "above"),
    [
        ("/home/me/7scenes/Chess", ("chess/",)),
        ("gs://bucket/mscoco/images", ("mscoco/images/",)),
        ("/data/scene0011_00", ("scene0011_00/",)),
        ("/home/screenspot/mine", ()),
    ],
)
def test_only_a_telling_end_of_a_datasets_own_path_is_kept(root, above):
    assert origins.above(root) == above


def test_the_built_in_lists_have_the_published_sizes():
    published = {
        "coco-val2017": 5000,
        "lvis-v1-val": 19809,
        "refcoco-val-test": 1500 + 750 + 750,
        "refcocog-val-test": 1300 + 2600,
        "fsc147-val-test": 1286 + 1190,
        "totaltext-test": 300,
        "totaltext-test-in-art": 300,
        "scannet-val": 312,
        "scannet-test": 100,
        "hypersim-val": 46,
        "hypersim-test": 46,
        "blendedmvs-val": 7,
        "nyuv2-test": 215,
        "kitti-eigen-test": 28,
        "7scenes-test": 18,
        "eth3d": 13,
        "dtu-test": 22,
    }
    entries = {name: set(split_lists.entries(name)) for name in published}
    assert {name: len(own) for name, own in entries.items()} == published
    assert len(entries["lvis-v1-val"] & entries["coco-val2017"]) == 4809  # LVIS's minival.
    assert catalogue()["vsibench"].size(catalogue()["vsibench"].own_ids()) == 288


def test_every_benchmark_has_ids_or_says_where_its_files_are():
    for benchmark in catalogue().values():
        assert all(map(origins.known, benchmark.every_origin))
        assert benchmark.own_ids() or benchmark.needs_files
        assert bool(benchmark.downloads_from) == benchmark.needs_files


@pytest.mark.parametrize(
    ("name", "path", "content"),
    [
        ("coco", "coco/annotations/instances_val2017.json", ""),
        ("coco", "coco/annotations/instances_val2017.json", {"annotations": []}),
        ("lvis", "lvis/lvis_v1_val.json", {"images": [{"id": None}]}),
        ("refcoco", "refcoco/refs(unc).p", b"\x80\x02]q\x00("),
        ("humanref", "humanref/annotations.jsonl", '{"image_name": "a.jpg"}\n{"image_na'),
        ("gcg", "grandf/OpenPsgGCG_val.json", []),
        ("scannet", "scannet/scannetv2_val.txt", ""),
        ("scannet", "scannet/scannetv2_val.txt", "<!DOCTYPE html>"),
        ("scannet", "scannet/scannetv2_val.txt", "scene0011_00\nscene00"),
        ("scannet", "scannet/scannetv2_val.txt", "scene0011_00\n".encode("utf-16")),
        ("co3d", "co3d/ball_test.jgz", gzip.compress(b"{}", mtime=0)[:-4]),
        ("vsibench", "vsibench/test.jsonl", {"scene_name": ""}),
        ("vsibench", "vsibench/test.jsonl", "version https://git-lfs.github.com/spec/v1"),
    ],
)
def test_a_damaged_split_file_is_named(tmp_path, name, path, content):
    write(tmp_path / path, content)
    with pytest.raises((Unreadable, InputError)) as caught:
        ids_of(name, tmp_path)
    assert path in str(caught.value)


def test_real_split_files(samples):
    found = {name: ids_of(name, samples) for name in catalogue()}
    photos = {path.stem.lstrip("0") for path in samples.glob("lvis/val2017/*")}
    assert set(found["lvis"]["coco"]) == photos and len(found["coco"]["coco"]) == 79
    assert found["visdrone"] == {"visdrone": ["1_02999_d_0000005"]}
    assert found["reasonseg"]["flickr"] == ["8451614203"]
    assert found["vsibench"].keys() == {"scannet", "scannetpp", "arkitscenes"}
    for name in ("coco", "refcoco", "refcoco_plus", "refcocog", "vsibench"):
        for origin, ids in found[name].items():
            assert set(ids) <= set(catalogue()[name].own_ids()[origin])
