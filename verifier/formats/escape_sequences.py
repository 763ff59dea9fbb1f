"""Remove ECMA-48 escape sequences, such as the colour codes in text that was captured from a terminal."""

import re

_ESCAPE_SEQUENCE = re.compile(
    r"\x1b\[[0-?]{0,64}[ -/]{0,2}[@-~]"  # CSI
    r"|\x1b[\]PX^_][^\x07\x1b\x9c\n]{0,2000}(?:\x07|\x1b\\|\x9c)"  # OSC and other control strings
    r"|\x1b[ -/]{1,2}[0-~]|\x1b[78=>c]"
    # 8-bit forms. After a UTF-8 lead byte, U+009B is the result of a wrong decoding instead.
    r"|(?<![\xc2-\xf4])\x9b[0-9;?]{1,64}[A-Za-z]|\x9d\d{1,3};[^\x07\x9c\n]{0,2000}[\x07\x9c]"
)


def remove_escape_sequences(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text) if "\x1b" in text or "\x9b" in text or "\x9d" in text else text
