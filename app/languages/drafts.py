"""What is being written in the editor, apart from how it is shown."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from engine.errors import InputError
from engine.languages.corpus import Corpus
from engine.languages.own import Form, Source, make_task, read_source, source_of
from engine.languages.preview import Preview, preview
from engine.languages.task import Question, Task

_ROWS_SHOWN = 200

STARTERS: dict[Form, str] = {
    "pattern": "a^n b^2n",
    "regex": "(a|b)*abb",
    "grammar": "E -> E '+' T | T\nT -> 'x' | '(' E ')'",
    "strings": "string,label\n"
    + "\n".join(f"{n:b},{'no' if n.bit_count() % 2 else 'yes'}" for n in range(64)),
}


class Outcome(NamedTuple):
    task: Task
    preview: Preview


@dataclass(frozen=True)
class Draft:
    """None leaves a choice to what suits the language."""

    form: Form
    text: str
    corpus: Corpus | None = None  # A list that is already read, of which `text` shows the top.
    name: str = ""
    question: Question | None = None
    range: int | None = None

    @classmethod
    def of(cls, source: Source) -> "Draft":
        name, question = source.name or "", source.question
        if not isinstance(corpus := source.content, Corpus):
            return cls(*corpus, None, name, question, source.max_size)
        rows = islice(zip(corpus.rows, corpus.labels, strict=True), _ROWS_SHOWN)
        labelled = bool(corpus.labels.strip("1"))
        text = "\n".join(f"{row[:200]}\t{label}" if labelled else row[:200] for row, label in rows)
        return cls("strings", text, corpus, name, question, source.held_out_percent)

    @classmethod
    def of_task(cls, task: Task) -> "Draft":
        return cls.of(source_of(task))

    def attempt(self) -> Outcome | InputError:
        """This is slow. The error comes back whole, since it knows where the mistake is."""
        try:
            source = Source(self.corpus) if self.corpus else read_source(self.text, self.form)
            source = replace(source, name=self.name.strip() or None, question=self.question)
            if isinstance(source.content, Corpus):
                task = make_task(replace(source, held_out_percent=self.range))
            else:
                task = make_task(replace(source, max_size=self.range))
            return Outcome(task, preview(task))
        except InputError as error:
            return InputError(str(error), error.position)
