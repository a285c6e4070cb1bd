"""What the Pinochle games share, with or without bidding: the ranks, the duty to follow, and the course of a trick."""
