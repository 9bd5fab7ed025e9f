"""CariGAN (Li et al. 2018): `task` is its Algorithm 1, and `equations` its numbered losses."""
