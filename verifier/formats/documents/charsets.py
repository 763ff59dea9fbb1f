"""Decode text by a declared charset label, as the WHATWG Encoding Standard defines the labels."""

import re
from importlib.util import find_spec

lazy import webencodings

_C1_CONTROL = re.compile("[\x80-\x9f]")


def decode_declared(data: bytes, label: str) -> str:
    """Decode `data`. Under WHATWG, `iso-8859-1` is windows-1252, `gb2312` is GBK and `shift_jis` is windows-31j."""
    if find_spec("webencodings") is None:
        return _decode_in_base_install(data, label)
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name == "replacement":  # mail also has UTF-7 and ISO-2022-KR
        return data.decode(label)
    return str(encoding.codec_info.decode(data)[0]) if encoding.name != "gbk" else data.decode("gb18030")


def _decode_in_base_install(data: bytes, label: str) -> str:
    """Plain mail needs no extra where Python's codec of that name gives the same text as WHATWG's would."""
    try:
        text = data.decode(label)
    except (UnicodeError, LookupError) as error:
        raise ModuleNotFoundError("webencodings") from error
    if not label.startswith("utf") and _C1_CONTROL.search(text):
        raise ModuleNotFoundError("webencodings")
    return text
