"""The kernel experiment: does physics in a Gaussian-process kernel help a multi-fidelity chain?"""
