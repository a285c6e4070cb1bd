"""Pinochle as `contract.Engine` asks for it."""

from meldzoo.envs.pinochle.appraisal import ACTION_CARDS, EFFECTS, SITUATION, appraise
from meldzoo.envs.pinochle.cards import PACK
from meldzoo.envs.pinochle.deal import deal
from meldzoo.envs.pinochle.hidden import contradictions, place_unseen, unseen_cards
from meldzoo.envs.pinochle.melds import widest_margin
from meldzoo.envs.pinochle.moves import ACTIONS, apply, legal_actions, refusal
from meldzoo.envs.pinochle.notation import explain, read_move, write_move
from meldzoo.envs.pinochle.observation import layout, observe, reveal
from meldzoo.envs.pinochle.options import Options
from meldzoo.envs.pinochle.picture import paint
from meldzoo.envs.pinochle.state import SCORE_ITEMS, STATE, TALLIES, configure, standing
from meldzoo.envs.pinochle.table_talk import RULES, spell_out, tell
from meldzoo.envs.pinochle.view import hand, table, view

NAME = "Pinochle"
VERSION = 0
CARDS = PACK.cards
CARD_VERB = "play"
