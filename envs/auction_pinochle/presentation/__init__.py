"""Pinochle with bidding, in words and pictures."""

from meldzoo.envs.auction_pinochle.notation import read_move, spell_move
from meldzoo.envs.auction_pinochle.presentation.narration import narrate, spell_out
from meldzoo.envs.auction_pinochle.presentation.picture import paint
from meldzoo.envs.auction_pinochle.presentation.reasons import explain
from meldzoo.envs.auction_pinochle.presentation.tables import hand, table, view
from meldzoo.envs.auction_pinochle.presentation.tabletop import TABLETOP
from meldzoo.envs.auction_pinochle.rules.events import move_number
from meldzoo.envs.core.presentation import Presentation

PRESENTATION = Presentation(
    read_move,
    spell_move,
    explain,
    hand,
    table,
    view,
    paint,
    narrate,
    spell_out,
    tabletop=TABLETOP,
    move_number=move_number,
)
