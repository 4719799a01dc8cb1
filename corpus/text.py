"""The one place where dataset text is cleaned before it meets the grammar."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from corpus.errors import Drop

_SUFFIXES = re.compile(r"(?:-(?:merged|other|stuff))+$")

# Case is ignored because segmentation lower-cases its phrases.
MARKER = re.compile(
    r"</?(?:p|bbox|point|polygon|ins|kpt|color|image|seg|explain|box|scribble|mask"
    r"|frame|quat|offset|scale)>|<-?\d{1,4}>|<task:",
    re.IGNORECASE,
)
# The special tokens of Qwen, DeepSeek, InternVL, ms-swift, Llama and Gemma.
_TRAINER_TOKEN = re.compile(
    # The lookahead is only for speed: responses are full of these.
    r"<(?!kpt>|/kpt>|bbox>|/bbox>|p>|/p>|/?(?:point|polygon|ins|image)>)"
    r"(?i:[|｜][^<>]*[|｜]|/?(?:audio|video|img|img_context|ref|quad|ref-object|think|s|unk|pad"
    r"|bos|eos|tool_call|tool_response|(?:start|end)_of_\w+|\w+_soft_token))>"
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
"""All control characters but white space, and halves of surrogate pairs."""


def free_text(text: str) -> str:
    """The text with its white space collapsed. Raises Drop if it is empty or is not plain text."""
    if "<" in text or not text.isprintable():
        require_trainable(text)
    text = " ".join(text.split())
    if not text:
        raise Drop("empty_text")
    if "<" in text and MARKER.search(text):
        raise Drop("marker_in_text", text)
    return text


def are_free(texts: Sequence[str]) -> bool:
    """Whether `free_text` is sure to return each of these as it is. One look serves them all."""
    joined = f" {' '.join(texts)} "
    return joined.isprintable() and "<" not in joined and "  " not in joined


def require_trainable(text: str) -> None:
    """Raise Drop if the text holds a trainer's own token or a control character."""
    if not text.isprintable() and _CONTROL.search(text):
        raise Drop("control_character_in_text", ascii(text))
    if "<" in text and _TRAINER_TOKEN.search(text):
        raise Drop("marker_in_text", text)


@lru_cache(maxsize=65536)
def class_name(name: str) -> str:
    """A class's name as rows spell it. Raises Drop as `free_text` does."""
    require_trainable(name)  # Its underscores are about to go.
    name = unicodedata.normalize("NFC", name)
    return free_text(_SUFFIXES.sub("", name.strip()).replace("_", " "))
