"""Pinella, the Italian rummy with 13 cards."""
