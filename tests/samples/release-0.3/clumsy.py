"""An agent that fails whenever it could play the ace of spades."""


class Bot:
    def choose(self, game):
        return "nonsense" if "play AS" in game.legal_moves() else game.legal_moves()[0]
