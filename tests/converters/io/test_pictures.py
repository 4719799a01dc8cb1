import io
import struct
import zlib

import fsspec
import numpy as np
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from converters.io.folder import Folder
from converters.io.pictures import embedded_picture, read_headers, read_picture, read_pixels
from corpus.codec.png import encode
from corpus.errors import Drop, Unreadable
from corpus.images import HEAD_BYTES, fingerprint
from tests.support.files import write

pytestmark = pytest.mark.filterwarnings("ignore")

STORED, MARK = (64, 48), (12, 4)
# Where the EXIF standard shows the stored pixel (12, 4) of a 64 x 48 picture.
SHOWN = dict(
    enumerate([MARK, (51, 4), (51, 43), (12, 43), (4, 12), (43, 12), (43, 51), (4, 51)], 1)
)


def marked(size=STORED):
    image = Image.new("RGB", size)
    image.putpixel(MARK, (255, 255, 255))
    return image


def noise(side=200):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (side, side, 3), np.uint8))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def exif(tag, order, kind="H"):
    start = b"II*\0" if order == "<" else b"MM\0*"
    entry = struct.pack(f"{order}HHI{kind}", 0x0112, {"H": 3, "I": 4}[kind], 1, tag).ljust(
        12, b"\0"
    )
    return b"Exif\0\0" + start + struct.pack(f"{order}IH", 8, 1) + entry + bytes(4)


def xmp(tag):
    return f'<x:xmpmeta><rdf:Description tiff:Orientation="{tag}"/></x:xmpmeta>'.encode()


def chunk(name, content):
    body = name + content
    return struct.pack(">I", len(content)) + body + struct.pack(">I", zlib.crc32(body))


def after_pixels(png, name, content):
    return png[:-12] + chunk(name, content) + png[-12:]


def png_with_text(key, text):
    info = PngImagePlugin.PngInfo()
    info.add_itxt(key, text)
    return saved(marked(), "PNG", pnginfo=info)


def behind_a_long_header(tag):
    jpeg = saved(marked(), "JPEG", exif=exif(tag, "<"))
    return jpeg[:2] + (b"\xff\xfe\xff\xff" + bytes(0xFFFD)) * 3 + jpeg[2:]


TAGGED = {
    "jpeg little-endian": lambda tag: saved(marked(), "JPEG", exif=exif(tag, "<")),
    "jpeg big-endian": lambda tag: saved(marked(), "JPEG", exif=exif(tag, ">")),
    "jpeg long value": lambda tag: saved(marked(), "JPEG", exif=exif(tag, "<", "I")),
    "jpeg xmp": lambda tag: saved(marked(), "JPEG", xmp=xmp(tag)),
    "jpeg both": lambda tag: saved(marked(), "JPEG", exif=exif(tag, ">"), xmp=xmp(tag)),
    "jpeg long header": behind_a_long_header,
    "png little-endian": lambda tag: saved(marked(), "PNG", exif=exif(tag, "<")),
    "png big-endian": lambda tag: saved(marked(), "PNG", exif=exif(tag, ">")),
    "png at the end": lambda tag: after_pixels(saved(marked(), "PNG"), b"eXIf", exif(tag, ">")[6:]),
    "png xmp": lambda tag: png_with_text("XML:com.adobe.xmp", xmp(tag).decode()),
    "png profile": lambda tag: png_with_text(
        "Raw profile type exif", f"\nexif\n32\n{exif(tag, '>').hex()}\n"
    ),
    "tiff": lambda tag: saved(marked(), "TIFF", tiffinfo={0x0112: tag}),
    "tiff lzw": lambda tag: saved(marked(), "TIFF", tiffinfo={0x0112: tag}, compression="tiff_lzw"),
    "tiff big-endian": lambda tag: saved(
        Image.fromarray((np.asarray(marked())[..., 0] * np.uint16(257)).astype(">u2")),
        "TIFF",
        tiffinfo={0x0112: tag},
    ),
    "tiff xmp": lambda tag: saved(marked(), "TIFF", tiffinfo={700: xmp(tag)}),
    "webp little-endian": lambda tag: saved(marked(), "WEBP", lossless=True, exif=exif(tag, "<")),
    "webp big-endian": lambda tag: saved(marked(), "WEBP", lossless=True, exif=exif(tag, ">")),
    "webp xmp": lambda tag: saved(marked(), "WEBP", lossless=True, xmp=xmp(tag)),
}


@pytest.fixture
def picture_of(request, tmp_path):
    """Reads some bytes as a file of a source, as a worker does."""
    url = (
        f"memory://{tmp_path.name}" if getattr(request, "param", "") == "remote" else str(tmp_path)
    )
    filesystem, root = fsspec.url_to_fs(url)

    def read(content, *arguments):
        filesystem.pipe(f"{root}/a.img", content)
        folder = Folder(url)
        folder.prefetch([("a.img", folder.stamp("a.img"))])
        return read_picture(folder, "a.img", *arguments)

    yield read
    filesystem.rm(root, recursive=True)


anywhere = pytest.mark.parametrize("picture_of", ["local", "remote"], indirect=True)


def assert_shows(picture, size, mark):
    """Alike for programs that obey the tag and those that ignore it."""
    plain = Image.open(io.BytesIO(picture.content()))
    assert plain.getexif().get(0x0112, 1) == 1
    for image in (plain, ImageOps.exif_transpose(plain)):
        grey = np.asarray(image.convert("L"))
        assert image.size == picture.size == size
        assert divmod(int(grey.argmax()), size[0])[::-1] == mark


@pytest.mark.parametrize("way", TAGGED)
def test_a_marked_pixel_lies_under_its_label(picture_of, way):
    for tag, shown in SHOWN.items():
        content, turned = TAGGED[way](tag), STORED[::-1] if tag > 4 else STORED
        stored, upright = (STORED, MARK), (turned, shown)
        for convention, meant in (("stored", stored), ("upright", upright)):
            picture = picture_of(content, None, convention)
            assert_shows(picture, *meant)
            assert picture.linkable == (picture.content() == content)
            assert_shows(embedded_picture(content, "a", None, convention), *meant)
            # Only a quarter turn shows in a declared size.
            assert_shows(picture_of(content, STORED, convention), *(stored if tag > 4 else meant))
            assert_shows(picture_of(content, turned, convention), *(upright if tag > 4 else meant))


@anywhere
def test_a_large_png_with_exif_after_its_pixels(picture_of):
    content = after_pixels(saved(noise(), "PNG"), b"eXIf", exif(3, ">")[6:] + bytes(60_000))
    picture = picture_of(content, None, "upright")
    assert np.array_equal(picture.pixels(), np.asarray(noise())[::-1, ::-1])


def test_an_unknown_convention_needs_a_size_that_tells(picture_of):
    assert_shows(picture_of(TAGGED["jpeg xmp"](6), (48, 64), "unknown"), (48, 64), SHOWN[6])
    square = saved(marked((48, 48)), "JPEG", exif=exif(6, "<"))
    for content, declared in ((TAGGED["jpeg xmp"](3), STORED), (square, (48, 48)), (square, None)):
        with pytest.raises(Drop, match="rotation_unknown"):
            picture_of(content, declared, "unknown")


@pytest.mark.parametrize("tag", [0, 1, 9])
def test_a_tag_that_turns_nothing_leaves_the_file_linked(picture_of, tag):
    assert picture_of(TAGGED["jpeg big-endian"](tag), STORED, "unknown").linkable


def test_losing_the_tag_does_not_compress_a_jpeg_again(picture_of):
    content = saved(noise(), "JPEG", exif=exif(6, "<"))
    assert np.array_equal(picture_of(content).pixels(), Image.open(io.BytesIO(content)))


@pytest.mark.parametrize(("tag", "declared"), [(1, (48, 64)), (3, (48, 64)), (6, (32, 24))])
def test_a_size_that_no_rotation_explains(picture_of, tag, declared):
    with pytest.raises(Drop, match=r"size_mismatch: a.img: declared \d+x\d+, but it is 64x48"):
        picture_of(TAGGED["jpeg big-endian"](tag), declared)


@pytest.mark.parametrize(
    "way", ["JPEG:L", "JPEG:CMYK", "PNG:L", "PNG:LA", "PNG:P", "PNG:RGBA", "TIFF:CMYK", "WEBP:RGBA"]
)
def test_colour_modes(picture_of, way):
    kind, mode = way.split(":")
    image = Image.new("RGB", STORED, (102, 102, 102)).convert(mode)
    tags = [{}, {"exif": exif(3, "<")}] if kind in ("JPEG", "PNG") else [{}]
    for options in tags:
        pixels = picture_of(saved(image, kind, **options), STORED, "upright").pixels()
        assert pixels.shape == (48, 64, 3) and np.abs(pixels - 102.0).max() <= 2


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "PPM"])
def test_sixteen_bits_are_scaled_for_an_input_and_kept_for_a_label(tmp_path, kind):
    write(tmp_path / "a.img", saved(Image.fromarray(np.uint16([[0, 0x8080, 0xFFFF]])), kind))
    picture = read_picture(Folder(str(tmp_path)), "a.img")
    assert picture.pixels()[0, :, 0].tolist() == [0, 128, 255] and not picture.linkable
    assert read_pixels(Folder(str(tmp_path)), "a.img").tolist() == [[0, 0x8080, 0xFFFF]]


@pytest.mark.parametrize("values", [np.float32([[0.5]]), np.int32([[70_000]]), np.int32([[-1]])])
def test_values_of_unknown_range_are_not_guessed_at(picture_of, values):
    with pytest.raises(Drop, match="image_range_unknown"):
        picture_of(saved(Image.fromarray(values), "TIFF")).content()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "BMP", "GIF", "TIFF"])
@anywhere
def test_a_file_cut_anywhere_is_unreadable(picture_of, kind):
    content = saved(noise(), kind)
    assert len(content) > HEAD_BYTES and picture_of(content).size == (200, 200)
    for length in (*range(0, 700, 29), HEAD_BYTES, len(content) - 100):
        with pytest.raises(Unreadable, match=r"image_broken: a\.img"):
            picture_of(content[:length])


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@anywhere
def test_bytes_after_the_end_do_no_harm(picture_of, kind):
    picture = picture_of(saved(noise(), kind) + b"\0\0a camera's trailer")
    assert picture.linkable and picture.size == (200, 200)


@pytest.mark.parametrize("way", ["jpeg both", "png big-endian", "tiff", "webp big-endian"])
def test_a_damaged_header_is_read_or_dropped_but_never_a_crash(picture_of, way):
    whole, random, outcomes = TAGGED[way](6), np.random.default_rng(0), set()
    for _ in range(150):
        content = bytearray(whole)
        content[random.integers(min(len(whole), 200))] = random.integers(256)
        try:
            picture = picture_of(bytes(content), (48, 64))
            outcomes.add(picture.pixels().shape)
        except Drop:
            outcomes.add("dropped")
    assert outcomes - {"dropped"} == {(64, 48, 3)}


def header_claiming(kind, width, height):
    content = saved(marked(), kind)
    if kind == "PNG":
        header = chunk(b"IHDR", struct.pack(">II", width, height) + content[24:29])
        return content[:8] + header + content[33:]
    return content.replace(struct.pack(">HH", 48, 64), struct.pack(">HH", height, width), 1)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_the_pixel_limit_lies_above_aerial_images(picture_of, kind):
    assert picture_of(header_claiming(kind, 29_200, 27_620)).size == (29_200, 27_620)
    for side in (32_000, 65_000):
        with pytest.raises(Unreadable, match="over 1,000,000,000 pixels"):
            picture_of(header_claiming(kind, side, side))


def test_a_text_chunk_that_inflates_without_end(picture_of):
    bomb = b"XML:com.adobe.xmp\0\0" + zlib.compress(bytes(1 << 24))
    with pytest.raises(Unreadable, match="image_broken"):
        picture_of(after_pixels(saved(marked(), "PNG"), b"zTXt", bomb))


def test_headers_read_in_one_loop_give_what_each_gives_alone(tmp_path):
    jpeg, png = saved(noise(), "JPEG"), encode(np.asarray(noise()))
    comment = b"\xff\xfe" + (30_002).to_bytes(2) + bytes(30_000)
    contents = {
        "plain.jpg": jpeg,
        "long.jpg": jpeg[:2] + comment + jpeg[2:],
        "longer.jpg": jpeg[:2] + comment * 3 + jpeg[2:],
        "turned.jpg": saved(noise(), "JPEG", exif=exif(3, "<")),
        "one_chunk.png": png,
        "turned.png": after_pixels(png, b"eXIf", exif(3, ">")[6:]),
    }
    for name, content in contents.items():
        write(tmp_path / name, content)
    folder = Folder(str(tmp_path))
    read_headers(folder, ["absent.jpg", *contents])
    assert set(folder.pictures) == {"plain.jpg", "long.jpg", "one_chunk.png"}
    for name, content in contents.items():
        picture = read_picture(folder, name, None, "upright")
        assert picture.size == (200, 200)
        assert picture.fingerprint == (None if "turned" in name else fingerprint(content))
