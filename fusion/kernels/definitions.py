"""The kernels under test, and what the study found for them."""

KERNELS = {
    "baseline": "Baseline Matérn",
    "A": "A: wind-aligned",
    "B": "B: north and east scales",
    "C": "C: CMAQ as an input",
    "C-real": "C with real CMAQ (ours)",
}
FOR_SCALE = ("kriging", "regression-kriging")
KERNEL_SCHEMES = {"folds": "5 basin-stratified folds", "regions": "Leave one air basin out"}
LEVELS = ("inmap", "cmaq", "satellite")
DEFAULT_YEAR = 2019
DEFAULT_BEARING = 75.0

# California Freight Cleanup study, investigation 3-11: 5 folds of 64 sites, 2019.
STUDY_RMSE = {"baseline": 2.762, "A": 3.012, "B": 2.871, "C": 2.542}
CAVEAT = (
    "The chain is InMAP → CMAQ → satellite → monitors. These are not the study's inputs or its 64 sites. The "
    "satellite level was calibrated to monitors, held-out ones included, which flatters every kernel alike."
)
