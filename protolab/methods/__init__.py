"""The maths, as batched and differentiable tensor functions.

Snell, Swersky and Zemel 2017 (arXiv:1703.05175) and Ren et al. 2018 (arXiv:1803.00676).

Axes: N classes, S support, M unlabeled, Q queries, D features. "..." stands for any number of
leading axes, such as a batch of episodes.
"""
