import random
from math import nextafter

import pytest

from corpus.codec import markup
from corpus.codec.coordinates import in_runs
from corpus.decoded import Shape
from corpus.errors import Violation
from corpus.items.image import Region, around
from corpus.tasks.structured.keypoint import poses_of

BOX = "<bbox>[0.100, 0.200, 0.300, 0.400]</bbox>"
PHRASES = ["dog", "a < b", "on/off", "100,000", "[0.5, 7.000]", "x<", "<p", "出口", "1.", "a, b"]


def alone(encode):
    return lambda shape, *size: encode([[shape]], [size])[0][0]


def encode_points(points, sizes):
    return markup.Shapes.of("point", points, sizes).by_image()


encode_box, encode_point = alone(markup.encode_boxes), alone(encode_points)
encode_polygon = alone(markup.encode_polygons)


def encode_each_pose(shapes, sizes):
    """The texts of some shapes on each image, with each as a group of its own."""
    regions = [[Region(it.phrase, it.box, keypoints=it.keypoints) for it in own] for own in shapes]
    poses = [poses_of(tuple(one.keypoints), [one]) for own in regions for one in own]
    each = [size for own, size in zip(shapes, sizes, strict=True) for _ in own]
    return in_runs([text for (text,) in markup.encode_poses(poses, each)], map(len, shapes))


def encode_instances(shapes, *size):
    return "".join(encode_each_pose([shapes], [size])[0]) + "."


def test_every_number_beside_a_tie_rounds_as_printf_does():
    marks = [half / 2000 for half in range(1, 1998)]
    values = [near for at in marks for near in (nextafter(at, 0), at, nextafter(at, 1))]
    (tags,) = encode_points([[(value, value) for value in values]], [(1, 1)])
    assert tags == [f"<point>[{value:.3f}, {value:.3f}]</point>" for value in values]


def test_a_batch_gives_each_image_what_it_would_get_alone():
    rng = random.Random(2)
    sizes = [(rng.randint(1, 9000), rng.randint(1, 9000)) for _ in range(60)]

    def outline():
        reach = rng.choice([2, 3000])
        return [(rng.uniform(0, reach), rng.uniform(0, reach)) for _ in range(rng.randint(3, 6))]

    def instance(points):
        joints = {f"{n}%sé": rng.choice([None, at]) for n, at in enumerate(points)}
        return Shape("a", rng.choice([None, around(points)]), keypoints=joints)

    outlines = [[outline() for _ in range(rng.randrange(4))] for _ in sizes]
    for encode, shape in (
        (markup.encode_polygons, list),
        (markup.encode_boxes, around),
        (encode_points, min),
        (encode_each_pose, instance),
    ):
        shapes = [list(map(shape, own)) for own in outlines]
        pairs = zip(shapes, sizes, strict=True)
        expected = [[alone(encode)(one, *size) for one in own] for own, size in pairs]
        assert encode(shapes, sizes) == expected
        assert encode([], []) == []


@pytest.mark.parametrize(
    ("x", "text"),
    [(8, "0.013"), (24, "0.037"), (40, "0.062"), (640, "0.999"), (-0.0, "0.000"), (-3, "0.000")],
)
def test_numbers(x, text):
    assert encode_point((x, x), 640, 640) == f"<point>[{text}, {text}]</point>"
    box, texts = ((x, x, 640, 640), [text, "0.999"]) if x < 640 else ((0, 0, x, x), ["0.000", text])
    assert encode_box(box, 640, 640) == "<bbox>[{0}, {0}, {1}, {1}]</bbox>".format(*texts)


def test_a_box_keeps_printfs_digits_unless_they_leave_it_no_area():
    rng = random.Random(0)
    for _ in range(2000):
        size = rng.choice([80, 640, 2000, 9033]), rng.randint(1, 9000)
        x, y = (round(rng.uniform(-5, extent), rng.randrange(3)) for extent in size)
        box = x, y, x + rng.choice([0.1, 2, 9, 300]), y + rng.choice([0.1, 2, 9, 300])
        exact = [min(max(0.0, v / n), 0.999) for v, n in zip(box, size * 2, strict=True)]
        printed = [f"{number:.3f}" for number in exact]
        found = encode_box(box, *size)[7:-8].split(", ")
        for low, high in ((0, 2), (1, 3)):
            if printed[low] != printed[high]:
                assert (found[low], found[high]) == (printed[low], printed[high])
            else:
                assert round(float(found[high]) - float(found[low]), 3) == 0.001
                middle = (exact[low] + exact[high]) / 2
                assert float(found[low]) - 1e-9 <= middle <= float(found[high]) + 1e-9


def test_a_polygon_that_rounds_to_a_line_becomes_its_box():
    sliver = [(800, 601), (2400, 601), (2400, 602), (800, 602)]
    expected = "<polygon>[0.100, 0.100, 0.300, 0.100, 0.300, 0.101, 0.100, 0.101]</polygon>"
    assert encode_polygon(sliver, 8000, 6000) == expected
    flat = expected.replace("0.101", "0.100")
    assert markup.without_area(f"<p>a</p>{expected}{flat}.") == [flat]
    assert markup.widened(flat) == expected


@pytest.mark.parametrize("numbers", ["120, 45, 300, 210", "0.1, 0.2, 30, 0.4", "-9, 0, 0.5, 0.5"])
def test_numbers_that_are_not_fractions_give_no_shape(numbers):
    text = f"<p>cat</p><bbox>[{numbers}]</bbox><bbox>[0.5, 0.5, 1.02, 1]</bbox>."
    assert [shape.box for shape in markup.decode(text, 200, 100)] == [(100, 50, 200, 100)]


def test_groups_round_trip_within_rounding():
    rng = random.Random(1)
    for _ in range(200):
        size = rng.randint(1, 5000), rng.randint(1, 5000)
        polygons = {
            phrase: [
                [tuple(rng.uniform(0, n) for n in size) for _ in range(rng.randint(3, 6))]
                for _ in range(rng.randint(1, 3))
            ]
            for phrase in rng.sample(PHRASES, 3)
        }
        text = markup.encode_groups(
            {key: [encode_polygon(p, *size) for p in all_] for key, all_ in polygons.items()}
        )
        markup.check_groups(text, ["polygon"])
        expected = [(phrase, polygon) for phrase in polygons for polygon in polygons[phrase]]
        for shape, (phrase, polygon) in zip(markup.decode(text, *size), expected, strict=True):
            assert shape.phrase == phrase
            for (x, y), (true_x, true_y) in zip(shape.polygon, polygon, strict=True):
                assert abs(x - true_x) <= size[0] / 1000 and abs(y - true_y) <= size[1] / 1000


def test_instances():
    shapes = [
        Shape("person", (100, 50, 500, 450), keypoints={"nose": (250, 100), "left eye": None}),
        Shape("dog", keypoints={"nose": None, "left eye": (0, 250)}),
    ]
    text = encode_instances(shapes, 1000, 500)
    assert text == (
        "<p>person</p><ins><bbox>[0.100, 0.100, 0.500, 0.900]</bbox>"
        "nose<kpt>[0.250, 0.200]</kpt>left eye<kpt>unvisible</kpt></ins>"
        "<p>dog</p><ins>nose<kpt>unvisible</kpt>left eye<kpt>[0.000, 0.500]</kpt></ins>."
    )
    markup.check_instances(text)
    assert markup.decode(text, 1000, 500) == shapes


@pytest.mark.parametrize(
    ("text", "boxes"),
    [
        ("Sure! <p> a </p> <bbox>[.1,0.2, 0.3 ,0.4]</bbox> done", [(0.1, 0.2, 0.3, 0.4)]),
        ("<p>a</p><bbox>[0.3, 0.4, 0.1, 0.2]</bbox>", [(0.1, 0.2, 0.3, 0.4)]),
        ("<p>a</p><bbox>[-0.1, 0.2, 1.3, 0.4]</bbox>", [(0, 0.2, 1, 0.4)]),
        (f"<p>a</p>{BOX}<bbox>[0.100, 0.200, 0.300, 0.4", [(0.1, 0.2, 0.3, 0.4)]),
        ("<p>a</p><bbox>[0.1, 0.2, 0.3]</bbox>", []),
        ("", []),
    ],
)
def test_decoding_is_lenient(text, boxes):
    assert markup.decode(text) == [Shape("a", box) for box in boxes]


def test_damaged_text_decodes_to_shapes_inside_the_image():
    rng = random.Random(2)
    whole = f"<p>a</p><ins>{BOX}n<kpt>[0.1, 0.2]</kpt></ins><p>b</p>{BOX}<point>[0.5, 0.5]</point>."
    for _ in range(1000):
        cuts = [rng.randrange(len(whole)) for _ in range(4)]
        text = whole[: cuts[0]] + whole[cuts[1] : cuts[2]] + whole[cuts[3] :]
        for shape in markup.decode(text, 10, 10):
            assert all(0 <= value <= 10 for value in shape.box or shape.point or ())


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (f"<p>a</p>{BOX}", "grammar"),
        (f"<p>a</p>{BOX}.\n", "grammar"),
        (f"<p></p>{BOX}.", "grammar"),
        (f", <p>a</p>{BOX}.", "grammar"),
        (f"<p>a</p>{BOX}<p>b</p>{BOX}.", "grammar"),
        (f"<p>a</p>{BOX}, <p>a</p>{BOX}.", "grammar"),
        (f"<p>a</p>{BOX}, <p>b</p>.", "grammar"),
        ("<p>a</p><point>[0.100, 0.200]</point>.", "grammar"),
        ("<p>a</p><bbox>[0.10, 0.200, 0.300, 0.400]</bbox>.", "grammar"),
        ("<p>a</p><bbox>[0.100, 0.200, 0.300, 1.000]</bbox>.", "coordinate_range"),
        ("<p>a</p><bbox>[-0.100, 0.200, 0.300, 0.400]</bbox>.", "coordinate_range"),
        ("<p>a</p><bbox>[0.500, 0.200, 0.300, 0.400]</bbox>.", "coordinate_range"),
    ],
)
def test_checking_is_strict(text, rule):
    with pytest.raises(Violation, match=rule):
        markup.check_groups(text, ["bbox"])


def test_the_published_negative_zero_is_zero():
    text = "<p>a</p><bbox>[0.000, -0.000, -0.000, 0.400]</bbox>."
    markup.check_groups(text, ["bbox"])
    assert markup.decode(text)[0].box == (0, 0, 0, 0.4)


def test_skeletons_are_told_apart_by_their_joints_and_their_order():
    def response(*orders):
        shapes = [Shape("a<b", (1, 1, 2, 2), keypoints=dict.fromkeys(o, (1, 1))) for o in orders]
        return encode_instances(shapes, 4, 4)

    assert markup.skeletons(response("xy", "xy")) == {("x", "y")}
    assert markup.skeletons(response("xy", "yx", "x")) == {("x", "y"), ("y", "x"), ("x",)}
    assert markup.check_instances(response("xy", "xy")) == {"a<b"}
    with pytest.raises(Violation, match="same joints"):
        markup.check_instances(response("xy", "yx"))


def test_a_form_takes_any_phrase_as_text_and_groups_like_ones():
    form = markup.form_of(["<a>", "<b>", "<c>"])
    assert markup.filled(["5%", "%s", "é"], form) == ["<p>5%</p><a>, <p>%s</p><b>, <p>é</p><c>."]
    assert markup.filled(["%d", "x", "%d"], form) == ["<p>%d</p><a><c>, <p>x</p><b>."]
