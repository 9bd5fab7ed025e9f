"""The cutter: soft maps of one chosen person, their head, hair and skin, and of anyone."""
