"""Pinella in words and pictures."""

from meldzoo.envs.core.presentation import Presentation
from meldzoo.envs.pinella.notation import move_number, read_move, spell_move
from meldzoo.envs.pinella.presentation.narration import narrate
from meldzoo.envs.pinella.presentation.picture import paint
from meldzoo.envs.pinella.presentation.reasons import explain
from meldzoo.envs.pinella.presentation.shortcuts import spell_out
from meldzoo.envs.pinella.presentation.tables import hand, table, view
from meldzoo.envs.pinella.presentation.tabletop import TABLETOP

PRESENTATION = Presentation(
    read_move, spell_move, explain, hand, table, view, paint, narrate, spell_out, "discard", TABLETOP, move_number
)
