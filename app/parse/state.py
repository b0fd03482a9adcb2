"""What a workspace keeps of the tab."""

import msgspec

from app.parse.orders import Order, Subject
from app.parse.run import Run
from engine.files.decoders import DecoderDocument
from engine.files.parsers import ParserDocument


class ParseState(msgspec.Struct, frozen=True, kw_only=True):
    own: dict[str, ParserDocument]  # By title.
    chosen: str  # A shipped parser's name, or the title of one of `own`.
    page: int
    text: str
    step: int | None  # None for the last.
    listed: str
    hide_right: bool
    order: Order
    texts: dict[Subject, str]
    decoder: DecoderDocument | None
    run: Run | None
