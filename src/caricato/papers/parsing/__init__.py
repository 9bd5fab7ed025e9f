"""Face parsing for caricatures by domain adaptation (Chu et al. 2019).

The warper is its section 2.1, the styler 2.2 and the parser 2.3. `synthesis` applies the first
two to labelled photos, which makes the set that the parser trains on.
"""
