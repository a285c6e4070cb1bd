"""Pinella as `contract.Engine` asks for it."""

from meldzoo.envs.pinella.actions import ACTIONS
from meldzoo.envs.pinella.appraisal import ACTION_CARDS, EFFECTS, SITUATION, appraise
from meldzoo.envs.pinella.cards import PACK
from meldzoo.envs.pinella.hidden import contradictions, place_unseen, unseen_cards
from meldzoo.envs.pinella.moves import legal_actions
from meldzoo.envs.pinella.notation import read_move, write_move
from meldzoo.envs.pinella.observation import layout, observe, reveal
from meldzoo.envs.pinella.options import Options
from meldzoo.envs.pinella.picture import paint
from meldzoo.envs.pinella.reasons import explain
from meldzoo.envs.pinella.refusals import refusal
from meldzoo.envs.pinella.scoring import widest_margin
from meldzoo.envs.pinella.state import SCORE_ITEMS, STATE, TALLIES, configure, standing
from meldzoo.envs.pinella.table_talk import RULES, spell_out, tell
from meldzoo.envs.pinella.turns import apply, deal
from meldzoo.envs.pinella.view import hand, table, view

NAME = "Pinella"
VERSION = 0
CARDS = PACK.cards
CARD_VERB = "discard"
