"""A seat's table as text, as a picture and as an animation. Pillow is imported only to draw."""
