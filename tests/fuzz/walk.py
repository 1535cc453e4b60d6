"""One walk: parse a random bound, then change it and question it in random order."""

import random
from contextlib import suppress

import symbounds as sb
from tests.fuzz.moves import MOVES, Move
from tests.fuzz.oracle import ORDINARY, REFUSED, UNSAFE
from tests.fuzz.questions import QUESTIONS
from tests.fuzz.script import Abandoned, Script
from tests.fuzz.starts import start

QUESTIONS_PER_BOUND = 18


def walk(seed, echo=False):
    """The cases of the walk with this seed. It ends at a crash, or when a step is over time."""
    rng, script = random.Random(seed), Script(seed, echo)
    with suppress(Abandoned):
        script.step = "parse"
        meaning = _make(script, rng, Move(*start(rng)))
        if meaning is None:
            return script.cases
        moves = rng.randint(1, 4)
        for done in range(moves + 1):
            if done == moves or rng.random() < 0.4:
                _question(script, rng, meaning)
            step = rng.choice(MOVES)
            if done < moves and (move := step(rng, meaning)):
                script.step = step.__name__
                # A name that has cancelled, as in a/a, is rightly refused.
                intact = set(meaning.domains) <= set(map(str, script.scope["b"].parameters))
                meaning = _make(script, rng, move, intact) or meaning
    return script.cases


def _make(script, rng, move, intact=True):
    """Make the move, and give the new meaning; or None if it is refused."""
    try:
        script.let("b", move.call)
    except sb.BoundError as refusal:
        ordinary = move.ordinary and intact and move.meaning.draw(rng) is not None
        script.record(ORDINARY if ordinary else REFUSED, "", refusal)
        return None
    if move.objection:
        script.record(UNSAFE, move.objection)
        raise Abandoned
    return move.meaning


def _question(script, rng, meaning):
    for question in rng.choices(list(QUESTIONS), list(QUESTIONS.values()), k=QUESTIONS_PER_BOUND):
        if point := meaning.draw(rng):
            script.step = question.__name__
            question(script, rng, meaning, point)
