"""Reading a move out of an answer. Every word must be accounted for, and whatever could mean two moves is refused."""

from contextlib import suppress

from meldzoo.common.errors import IllegalMove
from meldzoo.common.validation import brief
from meldzoo.envs.text.answers import answers_in
from meldzoo.envs.text.position import Position
from meldzoo.envs.text.words import words_of

MOST_CHARACTERS = 200_000
MOST_SUGGESTED = 6
LONGEST_MOVE = 4  # Words.
FORM = 'End with a line that has nothing but "Move: " and your move'

# A word stands for the first of its verbs that is legal now.
SYNONYMS = {
    "LEAD": ("PLAY",),
    "DISCARD": ("DISCARD", "BURY", "PLAY"),
    "THROW": ("DISCARD", "BURY", "PLAY"),
    "DECLARE": ("MELD",),
    "LAY": ("MELD",),
    "ADD": ("ATTACH",),
    "NAME": ("TRUMP",),
    "TRUMPS": ("TRUMP",),
}
# By verb, the words that may follow it and add nothing. "The" may stand anywhere.
FILLERS = {
    "DRAW": "A CARD FROM STOCK",
    "TAKE": "TOP CARD CARDS FROM OF DISCARD PILE",
    "MELD": "A AND IN OF FOUR",
    "ATTACH": "TO ON ONTO AT OF MELD END",
    "SWAP": "IN INTO MELD",
    "TRUMP": "AS TRUMP TRUMPS",
}


def parse(game: Position, text: str) -> str:
    if not isinstance(text, str):
        raise IllegalMove(f"an answer is text, not {brief(text)}")
    if len(text) > MOST_CHARACTERS:
        raise IllegalMove(f"an answer may have {MOST_CHARACTERS:,} characters, not {len(text):,}")
    if game.over:
        raise IllegalMove("the game is over")
    reader = Reader(game)
    try:
        last, rivals = answers_in(text)
        moves = [reader.move(words_of(last))]
        for rival in rivals:
            with suppress(IllegalMove):
                moves.append(reader.move(words_of(rival)))
        return only_one(moves)
    except IllegalMove as refusal:
        raise IllegalMove(f"{str(refusal).rstrip('.')}. {FORM}".replace("?.", "?")) from None


def only_one(moves: list[str]) -> str:
    first, *others = dict.fromkeys(moves)
    if others:
        listed = ", ".join([first, *others][:MOST_SUGGESTED]) + ", ..." * (len(others) >= MOST_SUGGESTED)
        raise IllegalMove(f"that could be {listed}: name just one move")
    return first


class Reader:
    """Reads the `words_of` one move, in a position."""

    def __init__(self, game: Position) -> None:
        self._game, self._cards = game, set(game.spec.cards)
        self.legal = {move: move.upper().replace("_", " ").split() for move in game.legal_moves()}
        self.verbs = {words[0] for words in self.legal.values()}

    def move(self, words: list[str]) -> str:
        """The verb may be left out, and so may the end of a move, if that has no card and leaves no doubt."""
        if not (words := self.plain(words)):
            raise IllegalMove("the answer is empty")
        if found := [move for move, full in self.legal.items() if full == words] or self._reworded(words):
            return only_one(found)
        if words[0] not in self.verbs and len(words) > LONGEST_MOVE:
            raise IllegalMove("that is not just one move, and prose is not searched for one")
        if words[1:] == ["DIX"] and words[0] in ("MELD", "DECLARE"):
            words = words[1:]
        elif words[0] in self._cards and len(words) == 1:
            words = [self._game.spec.presentation.card_verb, *words]
        # Only now are the rules asked. They know their own spellings, and say what is wrong with any other move.
        return self._game.move_of(self._game.action_of(" ".join([words[0].lower(), *words[1:]])))

    def plain(self, words: list[str]) -> list[str]:
        """With the rules' own verb, and without fillers."""
        verb, *rest = [word for word in words if word != "THE"] or [""]
        verb = next((each for each in SYNONYMS.get(verb, ()) if each in self.verbs), verb)
        fillers = FILLERS.get(verb, "").split()
        return [verb, *(word for word in rest if word not in fillers)] if verb else []

    def _reworded(self, words: list[str]) -> list[str]:
        has_verb = words[0] in self.verbs
        given = words[has_verb:]
        if not given or (not has_verb and given[0].isdigit() and len(given[0]) < 3):  # It could be a place in a list.
            return []
        found = [
            move
            for move, (verb, *own) in self.legal.items()
            if (verb == words[0] or not has_verb)
            and sorted(own[: len(given)]) == sorted(given)
            and not any(word[:2] in self._cards and word[2:3] in "=" for word in own[len(given) :])
        ]
        return found or self._melds_of(given) * (words[0] == "MELD")

    def _melds_of(self, cards: list[str]) -> list[str]:
        """The legal meld that shows just these cards, like `meld KS QS`."""
        reconstruction, state = self._game.spec.definition.reconstruction, self._game.state_array[0]
        texts = reconstruction.moves_meant(state, {"kind": "meld", "cards": cards}) if reconstruction else []
        return [text for text in texts if text in self.legal] if len(texts) == 1 else []
