"""How a question is put to the model, and how its reply is read. Training and evaluation share this."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from questions import Question
from report import TrainingError

DIRECT_OPENING = "The answer is \\boxed{"
# Room for a free-text answer in a box that is already open.
DIRECT_TEXT_TOKENS = 32


class Student:
    """With direct answers, the reply is opened for the model, which then picks one of the option letters."""

    def __init__(self, tokeniser: Any, *, direct: bool, reply_tokens: int, context_tokens: int) -> None:
        self.tokeniser = tokeniser
        self.direct = direct
        self._reply_tokens = reply_tokens
        self._context_tokens = context_tokens

    def prompt(self, question: Question) -> str:
        thinking = {"enable_thinking": False} if self.direct else {}
        text: str = self.tokeniser.apply_chat_template(
            question.messages, add_generation_prompt=True, tokenize=False, **thinking
        )
        # Where the template and the tokeniser each add a start token, one must go.
        if self.tokeniser("a")["input_ids"][0] == self.tokeniser.bos_token_id:
            text = text.removeprefix(self.tokeniser.bos_token)
        return text + DIRECT_OPENING if self.direct else text

    def prompt_tokens(self, question: Question) -> int:
        return len(self.tokeniser(self.prompt(question))["input_ids"])

    def reply_tokens(self, choices: int) -> int:
        return DIRECT_TEXT_TOKENS if self.direct and not choices else self._reply_tokens

    def fits(self, question: Question) -> bool:
        return self.prompt_tokens(question) + self.reply_tokens(question.choices) <= self._context_tokens

    def sampling_limits(self, choices: int, vocabulary_size: int) -> dict[str, list[int]]:
        """A group's advantages sum to 0, so a sample from the letters alone still gives their true gradient."""
        if not (self.direct and choices):
            return {}
        letters = {self._token_of(letter) for letter in ascii_uppercase[:choices]}
        return {"suppress_tokens": [token for token in range(vocabulary_size) if token not in letters]}

    def reply(self, tokens: Sequence[int], choices: int) -> str:
        """The text to grade. Empty for a reply that was cut off, since its last box need not be its conclusion."""
        text: str = self.tokeniser.decode(tokens, skip_special_tokens=True)
        if self.direct:
            return DIRECT_OPENING + text + ("}" if choices else "")
        return "" if len(tokens) >= self._reply_tokens else text

    def _token_of(self, letter: str) -> int:
        # After a brace, because a letter on its own may be read as the start of a word.
        candidates = (self.tokeniser.encode(text, add_special_tokens=False)[-1] for text in (f"{{{letter}", letter))
        token: int | None = next((one for one in candidates if self.tokeniser.decode([one]).strip() == letter), None)
        if token is None:
            raise TrainingError(f"This model has no token for the letter {letter}. Turn direct answers off.")
        return token
